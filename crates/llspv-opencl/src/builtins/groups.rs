//! The two group functions whose arguments are not their instruction's operands.

use llspv_grammar::{Opcode, Scope};
use llspv_ir::{Operands, Type, Value};

use super::form::{BLOCK_ELEMENTS, lane_suffix};
use super::row::Row;
use crate::calls::{Arg, Args, Call, Operation, Style};
use crate::values::TypesExt;

/// A local id of two or three dimensions is one vector in SPIR-V.
pub(super) fn lower_broadcast(call: &mut Call) -> Option<Value> {
    let (&value, ids) = call.args.split_first()?;
    let (module, b) = (call.b.module, &mut *call.b);
    let fits = b.type_of(value) == call.ty
        && module.types.has_numbers(call.ty)
        && ids.iter().all(|&id| b.is_int(id));
    let id = match *ids {
        [id] if fits => id,
        [_, _] | [_, _, _] if fits => {
            let ids: Operands = ids.iter().map(|&id| b.resize_int(id, module.size_type())).collect();
            b.compose(module.types.vector(module.size_type(), ids.len() as u32), &ids)
        }
        _ => return None,
    };
    call.spirv(Opcode::GroupBroadcast, call.ty, &[call.b.i32(Scope::Workgroup as u32), value, id])
}

pub(super) fn spell_broadcast(operation: &mut Operation, row: &Row) -> Option<Value> {
    let (&[scope, value, id], b) = (operation.operands, &mut *operation.b) else { return None };
    let (module, id_type) = (b.module, b.type_of(id));
    if b.as_int(scope) != Some(Scope::Workgroup as u64) || !module.types.has_ints(id_type) {
        return None;
    }
    let ids = match module.types.lanes(id_type) {
        Some(len) => (0..len).map(|lane| b.extract(id, lane)).collect(),
        None => Operands::from_slice(&[id]),
    };
    let ids = ids.into_iter().map(|id| b.resize_int(id, module.size_type()));
    let args: Args = [value].into_iter().chain(ids).map(|value| Arg(value, Style::UNSIGNED)).collect();
    operation.call(row.name, operation.ty, &args)
}

/// Each prefetch's element, the number of them, and the bytes that they make.
fn prefetches() -> impl Iterator<Item = (&'static str, Type, Option<u32>, u32)> {
    let sizes = BLOCK_ELEMENTS[1..].iter().zip([4, 1, 2, 8]);
    sizes.flat_map(|(&(name, ty), size)| {
        [None, Some(2), Some(4), Some(8), Some(16)].map(|lanes| (name, ty, lanes, size * lanes.unwrap_or(1)))
    })
}

pub(super) fn lower_block_prefetch(call: &mut Call, infix: &str) -> Option<Value> {
    let (&[pointer], Type::VOID) = (call.args, call.ty) else { return None };
    let (_, element, _, bytes) =
        prefetches().find(|&(name, _, lanes, _)| format!("{name}{}", lane_suffix(lanes)) == infix)?;
    let pointer = call.b.is_pointer(pointer).then(|| call.b.point_to(pointer, element))?;
    call.spirv(Opcode::SubgroupBlockPrefetchINTEL, Type::VOID, &[pointer, call.b.i32(bytes)])
}

pub(super) fn spell_block_prefetch(operation: &mut Operation, row: &Row) -> Option<Value> {
    let &[pointer, bytes] = operation.operands else { return None };
    let wanted =
        (operation.b.module.types.pointee(operation.b.type_of(pointer))?, operation.b.as_int(bytes)?);
    let (name, _, lanes, _) =
        prefetches().find(|&(_, element, _, bytes)| (element, bytes.into()) == wanted)?;
    let args = [Arg(pointer, Style::UNSIGNED | Style::CONST)];
    operation.call(row.name_with(format_args!("{name}{}", lane_suffix(lanes))), Type::VOID, &args)
}
