//! Gives the pointers in an import's signature the types that its callers use them with. A linker wants the import to
//! have the type of the export, which the other module took from its own uses.

use std::collections::BTreeMap;

use super::infer::{Inference, Rank};
use super::repoint;
use crate::{FuncId, Module, Type, Value};

pub(super) fn infer_from_calls(module: &mut Module, inference: &mut Inference) {
    let open: BTreeMap<FuncId, Vec<usize>> = (module.live_functions())
        .filter(|(id, function)| {
            function.is_declaration() && !module.function_name(*id).starts_with(b"llvm.")
        })
        .map(|(id, _)| (id, open_parts(module, id)))
        .filter(|(_, parts)| !parts.is_empty())
        .collect();
    if open.is_empty() {
        return;
    }
    let mut best: BTreeMap<(FuncId, usize), (Rank, Type)> = BTreeMap::new();
    for (caller, body) in module.bodies() {
        let mut is_surveyed = false;
        for call in body.insts() {
            let Some((&import, parts)) = body.callee(module, call).and_then(|id| open.get_key_value(&id))
            else {
                continue;
            };
            if !std::mem::replace(&mut is_surveyed, true) {
                inference.survey(module, caller, body);
            }
            for &part in parts {
                let pointer =
                    if part == 0 { Some(Value::from(call)) } else { body.operands(call).get(part).copied() };
                if let Some(found) = pointer.and_then(|pointer| inference.evidence(module, body, pointer)) {
                    let known = best.entry((import, part)).or_insert(found);
                    if found.0 > known.0 {
                        *known = found;
                    }
                }
            }
        }
    }
    for &import in open.keys() {
        let mut parts: Vec<Type> = module.types.parts(module.functions[import].ty()).collect();
        for (&(_, part), &(_, pointee)) in best.range((import, 0)..=(import, usize::MAX)) {
            parts[part] = repoint(module, parts[part], pointee);
        }
        let ty = module.types.function(parts[0], &parts[1..], module.signature(import).variadic);
        module.retype_function(import, ty, module.function_space(import));
    }
}

/// The pointers in a function's type that nothing gives a pointee. Part 0 is the result, and the parameters follow.
fn open_parts(module: &Module, id: FuncId) -> Vec<usize> {
    let function = &module.functions[id];
    let is_stated =
        |part: usize| part > 0 && module.attributes(function.attributes).param(part - 1).pointee.is_some();
    let parts = module.types.parts(function.ty()).enumerate();
    parts
        .filter(|&(part, ty)| module.types.pointee(ty) == Some(Type::I8) && !is_stated(part))
        .map(|(part, _)| part)
        .collect()
}
