//! Refuses a whole program that still imports something. A driver would only fail to link it, and seldom says why.
//!
//! ```text
//! declare i32 @twice(i32)
//! define kernel void @k() { call @twice(1) }          error: `twice` is used, but nothing defines it
//! ```
//!
//! This comes last, since legalisation replaces some imports and removes calls that can never run.

use bstr::BStr;
use llspv_ir::analysis::Reachable;
use llspv_ir::{AddressSpace, Const, Error, Module, Pos, Result};

use crate::lists::quoted_list;
use crate::{Changed, Invariants, Pass, Session};

pub const PASS: Pass =
    Pass { name: "no-imports", needs: Invariants::LEGAL_BODIES, leaves: Invariants::NONE, run };

fn run(module: &mut Module, session: &mut Session) -> Result<Changed> {
    if session.options.only_kernels.is_none() {
        return Ok(Changed::No);
    }
    let module = &*module;
    let mut imports = Vec::new();
    let mut first_use = None;
    let mut reachable = Reachable::new(module);
    let mut reach = |constant| {
        let earlier = imports.len();
        // A function that is defined has its own turn, in which the instruction at fault is known.
        if module.as_function(constant).is_none_or(|id| module.body(id).is_none()) {
            reachable.extend_and_visit([constant], |it| imports.extend(import_name(module, it)));
        }
        imports.len() > earlier
    };
    for (id, body) in module.bodies() {
        for inst in body.insts().filter(|&inst| !body[inst].op.is_debug()) {
            for constant in body.operands(inst).iter().filter_map(|operand| operand.as_const()) {
                if reach(constant) {
                    first_use.get_or_insert((Some(id), body[inst].pos));
                }
            }
        }
    }
    for (_, global) in module.live_globals() {
        if global.initializer.is_some_and(&mut reach) {
            first_use.get_or_insert((None, global.pos));
        }
    }
    match first_use {
        None => Ok(Changed::No),
        Some((None, pos)) => Err(undefined(&imports, pos)),
        Some((Some(function), pos)) => Err(module.blame(function, undefined(&imports, pos))),
    }
}

#[derive(Clone, Copy)]
struct Import<'m> {
    name: &'m BStr,
    is_function: bool,
}

/// An intrinsic that is left was allowed outright, and the driver defines built-in variables.
fn import_name(module: &Module, address: Const) -> Option<Import<'_>> {
    if let Some(id) = module.as_function(address) {
        let name = module.function_name(id);
        let is_import = module.functions[id].is_declaration() && !name.starts_with(b"llvm.");
        return is_import.then_some(Import { name, is_function: true });
    }
    let global = &module.globals[module.as_global(address)?];
    let is_import = global.initializer.is_none() && global.space() != AddressSpace::INPUT;
    is_import.then(|| Import { name: &module.strings[global.name], is_function: false })
}

fn undefined(imports: &[Import], first_use: Pos) -> Error {
    let names = quoted_list(&imports.iter().map(|import| import.name).collect::<Vec<_>>());
    let (verb, pronoun) = if imports.len() == 1 { ("is", "it") } else { ("are", "them") };
    let mut hint = String::from("link the module that has the definition");
    if imports.iter().any(|import| import.is_function) {
        hint += "; in OpenCL C, as in C99, a plain `inline` function has none, so write `static inline`";
    }
    Error::invalid(format_args!("{names} {verb} used, but nothing defines {pronoun}"))
        .with_hint(hint)
        .at(first_use)
}
