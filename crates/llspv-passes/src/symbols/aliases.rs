//! Replaces each use of an alias by its aliasee, since SPIR-V has no aliases.
//!
//! ```text
//! @other = internal alias i32, ptr @real
//! %x = load i32, @other                      %x = load i32, @real
//! ```
//!
//! An exported alias of a function becomes a function that forwards the call.

use llspv_ir::wrappers::forwarding_body;
use llspv_ir::{Const, ConstKind, Error, GlobalId, GlobalKind, Module, Result, limits};
use rustc_hash::FxHashMap;

use crate::{Changed, Invariants, Pass, Session};

pub const PASS: Pass =
    Pass { name: "aliases", needs: Invariants::NO_SPECIAL_GLOBALS, leaves: Invariants::NO_ALIASES, run };

fn run(module: &mut Module, _: &mut Session) -> Result<Changed> {
    let aliases = module.live_globals().filter(|(_, global)| global.kind == GlobalKind::Alias);
    let aliases: Vec<GlobalId> = aliases.map(|(id, _)| id).collect();
    if aliases.is_empty() {
        return Ok(Changed::No);
    }
    // A module with kernels still runs if an alias cannot be exported. A library exists for its exports, so there
    // it is an error.
    let is_library = !module.live_functions().any(|(_, function)| function.is_kernel());
    let mut resolved = FxHashMap::default();
    for id in aliases {
        let alias = &module.globals[id];
        let Resolved { target, .. } = without_aliases(module, alias.address(), 0, &mut resolved)
            .map_err(|error| error.at(alias.pos))?;
        if !alias.linkage.is_local() && !export(module, id, module.strip_casts(target)) && is_library {
            return Err(unexportable(module, id));
        }
        module.globals[id].removed = true;
    }
    module.map_constants(|module, old| Some(module.cast_like(resolved.get(&old)?.target, old)));
    Ok(Changed::Yes)
}

#[derive(Clone, Copy)]
struct Resolved {
    target: Const,
    /// How many aliases and expressions the longest way there passed.
    steps: usize,
}

fn without_aliases(
    module: &Module,
    constant: Const,
    depth: usize,
    resolved: &mut FxHashMap<Const, Resolved>,
) -> Result<Resolved> {
    let known = resolved.get(&constant).copied();
    if depth + known.map_or(0, |known| known.steps) > limits::NESTING {
        return Err(Error::limit("the length of a chain of aliases, perhaps a cycle,", limits::NESTING));
    }
    if let Some(known) = known {
        return Ok(known);
    }
    let mut steps = 0;
    let mut inner = |constant| {
        let found = without_aliases(module, constant, depth + 1, resolved)?;
        steps = steps.max(found.steps + 1);
        Ok(found.target)
    };
    let target = match &module.constant(constant).kind {
        ConstKind::Global(id) if module.globals[*id].kind == GlobalKind::Alias => {
            inner(module.globals[*id].initializer.ok_or_else(|| Error::invalid("an alias names nothing"))?)?
        }
        ConstKind::Expr(expr) => {
            let operands = expr.operands.iter().map(|&operand| inner(operand)).collect::<Result<Vec<_>>>()?;
            module.with_parts(constant, operands)
        }
        _ => return Ok(Resolved { target: constant, steps }),
    };
    resolved.insert(constant, Resolved { target, steps });
    Ok(Resolved { target, steps })
}

/// Keeps an alias's name for other modules: as a function that passes the call on, or as the name of a
/// variable that exports none. False if there is no such way.
fn export(module: &mut Module, alias: GlobalId, target: Const) -> bool {
    let (name, linkage) = (module.globals[alias].name, module.globals[alias].linkage);
    if let Some(id) = module.as_function(target).filter(|&id| !module.signature(id).variadic) {
        let old = &module.functions[id];
        let (new, body) = (module.add_function(name, old.ty(), old.attributes), forwarding_body(module, id));
        let (convention, modes, pos) = (old.convention, old.modes.clone(), old.pos);
        module.set_body(new, body);
        let new = &mut module.functions[new];
        (new.linkage, new.convention, new.modes, new.pos) = (linkage, convention, modes, pos);
    } else if let Some(id) = module.as_global(target).filter(|&id| module.globals[id].linkage.is_local()) {
        (module.globals[id].name, module.globals[id].linkage) = (name, linkage);
    } else {
        return false;
    }
    true
}

fn unexportable(module: &Module, alias: GlobalId) -> Error {
    let name = module.global_name(alias);
    Error::unsupported(format_args!("SPIR-V cannot export the alias `@{name}`"))
        .with_hint("a variable has one name, which stands for its start; make the alias `internal`")
        .at(module.globals[alias].pos)
}
