//! Removes internal variables and constants that nothing uses, such as a `printf` format that has been copied to constant
//! memory. A driver without program-scope variables refuses even a dead one.
//!
//! ```text
//! @format = internal addrspace(1) constant "%d"
//! @copy = internal addrspace(2) constant "%d"       @copy = internal addrspace(2) constant "%d"
//! OpenCL.printf @copy, %x                           OpenCL.printf @copy, %x
//! ```

use llspv_grammar::Extension;
use llspv_ir::{Const, Global, Module, Result, TiVec};

use crate::{Changed, Invariants, Pass, Session};

pub const PASS: Pass = Pass {
    name: "unused-globals",
    needs: Invariants::all_of(&[
        Invariants::EXTENSIONS_CHOSEN,
        Invariants::NO_SPECIAL_GLOBALS,
        Invariants::PLAIN_VARIABLES,
    ]),
    leaves: Invariants::NONE,
    run,
};

fn run(module: &mut Module, session: &mut Session) -> Result<Changed> {
    let profile = &session.profile;
    let has_function_pointers = profile.allows(Extension::IntelFunctionPointers);
    let is_removable = |global: &Global| {
        // The host finds a decorated variable by its decoration, whatever its linkage. And a driver compiles a
        // function for indirect calls only if the module takes its address somewhere.
        let is_wanted = global.is_retained
            || !global.decorations.is_empty()
            || (has_function_pointers
                && global.initializer.is_some_and(|value| holds_function(module, value)));
        global.linkage.is_local() && !is_wanted
    };
    if !module.live_globals().any(|(_, global)| is_removable(global)) {
        return Ok(Changed::No);
    }
    let kept =
        module.live_globals().filter(|(_, global)| !is_removable(global)).map(|(_, global)| global.address());
    let in_metadata = module.metadata.ids().filter_map(|node| module.md_constant(node));
    let mut pending: Vec<Const> = kept.chain(in_metadata).collect();
    let mut is_used: TiVec<Const, bool> = vec![false; module.constant_count()].into();
    let mut mark = |pending: &mut Vec<Const>| {
        while let Some(constant) = pending.pop() {
            if !std::mem::replace(&mut is_used[constant], true) {
                pending.extend(module.constant_parts(constant));
                pending.extend(module.as_global(constant).and_then(|id| module.globals[id].initializer));
            }
        }
    };
    mark(&mut pending);
    for (_, body) in module.bodies() {
        pending.extend(
            body.insts().flat_map(|inst| body.operands(inst)).filter_map(|operand| operand.as_const()),
        );
        mark(&mut pending);
    }
    for id in module.globals.ids() {
        let global = &mut module.globals[id];
        global.removed |= !is_used[global.address()];
    }
    Ok(Changed::Yes)
}

/// Whether a constant is the address of a function, or a table of them.
fn holds_function(module: &Module, value: Const) -> bool {
    let is_function = |&part: &Const| module.as_function(module.strip_casts(part)).is_some();
    is_function(&value) || module.constant_parts(value).iter().any(is_function)
}
