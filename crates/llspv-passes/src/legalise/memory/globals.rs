//! Gives each global whose type is not storable one that is, with the same bytes.
//!
//! ```text
//! @g = global i24 0x030201     @g = global <{ [3 x i8], [1 x i8] }> <{ [1, 2, 3], [0] }>, align 4
//! ```

use llspv_ir::{AddressSpace, Error, GlobalId, Module, Result, Type};
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::stored_form::stored_form;
use crate::legalise::context::{Rules, Shared};
use crate::{Changed, Invariants, Pass, Session};

pub const PASS: Pass =
    Pass { name: "global-types", needs: Invariants::DATA_PLACED, leaves: Invariants::LEGAL_GLOBALS, run };

/// `seen` has the types that earlier globals hold.
fn check_contents(module: &Module, id: GlobalId, seen: &mut FxHashSet<Type>) -> Result<()> {
    let (global, name) = (&module.globals[id], module.global_name(id));
    if global.space() == AddressSpace::INPUT && global.initializer.is_some_and(|it| !module.is_undefined(it))
    {
        let message =
            format_args!("`@{name}` has an initialiser, but address space 7 is for built-in inputs");
        return Err(Error::unsupported(message).with_hint("keep the data in constant or global memory"));
    }
    let mut pending = SmallVec::<[Type; 8]>::from_slice(&[global.ty()]);
    while let Some(ty) = pending.pop() {
        if module
            .types
            .as_target(ty)
            .is_some_and(|it| &module.strings[it.name] == "spirv.CooperativeMatrixKHR")
        {
            let message =
                format_args!("`@{name}` holds a cooperative matrix, which can only be in private memory");
            return Err(Error::unsupported(message)
                .with_hint("keep its elements in an array, and load it from there"));
        }
        if module.types.is_aggregate(ty) && seen.insert(ty) {
            pending.extend(module.types.parts(ty));
        }
    }
    Ok(())
}

/// Gives each global a storable type and an initialiser that fits in SPIR-V's instructions.
fn run(module: &mut Module, session: &mut Session) -> Result<Changed> {
    let shared = Shared::new(module, session);
    let rules = &Rules::new(&shared);
    let mut seen = FxHashSet::default();
    for id in module.globals.ids() {
        let global = &module.globals[id];
        if global.removed {
            continue;
        }
        check_contents(module, id, &mut seen).map_err(|error| error.at(global.pos))?;
        let value = global.initializer.unwrap_or_else(|| module.undef(global.ty()));
        let stored = stored_form(rules.on(module), value).map_err(|error| error.at(global.pos))?;
        let (ty, align) = (module.constant(stored).ty, module.align_of(global.ty()));
        if !module.types.agree(ty, global.ty()) {
            module.retype_global(id, ty, global.space());
            module.globals[id].align.get_or_insert(align);
        }
        let initializer = &mut module.globals[id].initializer;
        *initializer = initializer.and(Some(stored));
    }
    Ok(module.live_globals().next().is_some().into())
}
