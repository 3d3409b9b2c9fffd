//! Global variables: those that only LLVM reads, and those whose type cannot be in memory as it is.

use llspv_ir::{AddressSpace, Error, GlobalId, GlobalKind, Linkage, Module, Result, Type};
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::context::Rules;
use super::stored_form::stored_form;

/// Removes `llvm.used` and its kin, which only LLVM reads. The variables that the two `used` lists name will stay.
pub fn remove_special(module: &mut Module) {
    for id in module.globals.ids() {
        let (global, name) = (&module.globals[id], module.global_name(id));
        if global.removed || !name.starts_with(b"llvm.") {
            continue;
        }
        if global.kind == GlobalKind::Alias {
            // It still has uses to resolve. Its name is LLVM's to give, and so is not exported.
            module.globals[id].linkage = Linkage::Internal;
            continue;
        }
        let list = global.initializer.filter(|_| name == "llvm.used" || name == "llvm.compiler.used");
        let members = list.map_or(&[][..], |list| module.constant_parts(list));
        for used in
            members.iter().filter_map(|&it| module.as_global(module.strip_casts(it))).collect::<Vec<_>>()
        {
            module.globals[used].is_retained = true;
        }
        module.globals[id].removed = true;
    }
}

/// SPIR-V cannot say that the host writes a variable. A driver must assume so of one that is exported and not constant.
pub fn expose_externally_initialized(module: &mut Module) {
    for id in module.globals.ids() {
        let global = &mut module.globals[id];
        if global.externally_initialized {
            (global.kind, global.is_retained) = (GlobalKind::Variable, true);
            if global.linkage.is_local() {
                global.linkage = Linkage::External;
            }
        }
    }
}

/// The definition of an `available_externally` variable is another module's, and a copy would miss its changes.
pub fn import_shared(module: &mut Module) {
    for id in module.globals.ids() {
        let global = &mut module.globals[id];
        if (global.linkage, global.kind) == (Linkage::AvailableExternally, GlobalKind::Variable) {
            (global.linkage, global.initializer) = (Linkage::External, None);
        }
    }
}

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
pub fn lay_out(module: &mut Module, rules: &Rules) -> Result<()> {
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
    Ok(())
}
