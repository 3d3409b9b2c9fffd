//! Removes internal variables and constants that nothing uses, such as a `printf` format that has been copied to constant
//! memory. A driver without program-scope variables refuses even a dead one.
//!
//! ```text
//! @format = internal addrspace(1) constant "%d"
//! @copy = internal addrspace(2) constant "%d"       @copy = internal addrspace(2) constant "%d"
//! OpenCL.printf @copy, %x                           OpenCL.printf @copy, %x
//! ```

use llspv_grammar::Extension;
use llspv_ir::analysis::Reachable;
use llspv_ir::{Const, Global, Module, Result};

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
    let mut used = Reachable::with_debug_uses(module);
    used.extend(kept.chain(in_metadata).chain(module.bodies().map(|(id, _)| module.functions[id].address())));
    let unused: Vec<_> =
        module.globals.ids().filter(|&id| !used.contains(module.globals[id].address())).collect();
    for id in unused {
        module.globals[id].removed = true;
    }
    Ok(Changed::Yes)
}

/// Whether a constant is the address of a function, or a table of them.
fn holds_function(module: &Module, value: Const) -> bool {
    let is_function = |&part: &Const| module.as_function(module.strip_casts(part)).is_some();
    is_function(&value) || module.constant_parts(value).iter().any(is_function)
}
