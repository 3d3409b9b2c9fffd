//! Says what the opaque pointers among a function's parameters point to, where its mangled name or its
//! kernel metadata tells. Modules that are linked together need the same types for the same function.

use bstr::ByteSlice;
use llspv_ir::{FuncId, Module, Type, ValueFlags};
use rustc_hash::FxHashMap;

use crate::handle_names::named_handle;
use crate::mangle::{Base, Param, demangle};
use crate::metadata::arguments::Arguments;

/// The parameters in a function's mangled name, each with its place in the signature. There are none if
/// the two cannot be matched, as when a struct is passed in pieces.
pub(crate) fn mangled_params(module: &Module, id: FuncId) -> impl Iterator<Item = (usize, Param<'_>)> {
    let first = module.attributes(module.functions[id].attributes).param(0);
    let after_result = usize::from(first.flags.contains(ValueFlags::STRUCT_RETURN));
    let matched = demangle(module.function_name(id)).and_then(|mut name| {
        name.params.retain(|param| param.base != Base::Ellipsis);
        let hidden = module.signature(id).params.len().checked_sub(name.params.len())?;
        let has_this = name.is_nested && hidden == after_result + 1;
        match name.is_complete {
            true if hidden == after_result || has_this => Some((hidden..).zip(name.params)),
            false if !name.is_nested => Some((after_result..).zip(name.params)),
            _ => None,
        }
    });
    matched.into_iter().flatten()
}

pub(crate) fn state_pointees(module: &mut Module) {
    if module.typed_pointers {
        return;
    }
    let structs = structs_by_name(module);
    for id in module.functions.ids() {
        let (function, params) = (&module.functions[id], &module.signature(id).params);
        if !params.iter().any(|&ty| module.types.is_pointer(ty)) {
            continue;
        }
        let pointee = |param: Param| match param.base {
            Base::Named(name) if let Some(&ty) = structs.get(name) => Some(ty),
            base => param
                .number_type(module)
                .or_else(|| Some(named_handle(module, base).filter(|named| !named.lacks_access)?.ty)),
        };
        let mut found: Vec<(usize, Param)> =
            mangled_params(module, id).filter(|(_, param)| param.pointer.is_some()).collect();
        if function.is_kernel() {
            let arguments = Arguments::of(module, id);
            found.extend((0..params.len()).filter_map(|index| Some((index, arguments.pointee(index)?))));
        }
        found.retain(|&(index, _)| params.get(index).is_some_and(|&ty| module.types.is_pointer(ty)));
        if !found.is_empty() {
            let attributes = module.edit_attributes(function.attributes, |attributes| {
                for (index, param) in found {
                    let stated = &mut attributes.param_mut(index).pointee;
                    *stated = stated.or_else(|| pointee(param));
                }
            });
            module.functions[id].attributes = attributes;
        }
    }
}

/// The structs that are in no namespace, by their names in the source.
fn structs_by_name(module: &Module) -> FxHashMap<Box<[u8]>, Type> {
    let named = |ty| {
        let name = module.types.as_struct(ty).filter(|made| !made.is_opaque())?.name?;
        Some((module.strings[name].split_once_str(".")?.1.into(), ty))
    };
    module.types.ids().filter_map(named).collect()
}
