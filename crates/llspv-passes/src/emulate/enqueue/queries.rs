//! The `get_kernel_*` queries, from the [`Facts`] that the layer asked of the driver.

use std::mem::offset_of;

use llspv_grammar::Opcode;
use llspv_ir::{BinaryOp, Builder, IntPredicate, Type, Value};

use super::queue::Queue;
use super::ranges::{NdRange, divide_rounding_up};
use crate::emulate::layout::Facts;

/// The block's function has been replaced with its number.
pub fn answer(b: &mut Builder, queue: Queue, opcode: Opcode, operands: &[Value], ty: Type) -> Option<Value> {
    let (leading, &[child, _, _, _]) = operands.split_last_chunk()?;
    let fact = |b: &mut Builder, field| queue.fact(b, child, field);
    Some(match (opcode, leading) {
        (Opcode::GetKernelWorkGroupSize, []) => fact(b, offset_of!(Facts, work_group_size)),
        (Opcode::GetKernelPreferredWorkGroupSizeMultiple, []) => {
            fact(b, offset_of!(Facts, preferred_multiple))
        }
        (Opcode::GetKernelMaxNumSubgroups, []) => fact(b, offset_of!(Facts, max_sub_groups)),
        (Opcode::GetKernelNDrangeMaxSubGroupSize, &[range]) => SubGroups::of(b, queue, child, range)?.size,
        (Opcode::GetKernelNDrangeSubGroupCount, &[range]) => {
            let SubGroups { items, size } = SubGroups::of(b, queue, child, range)?;
            divide_rounding_up(b, items, size)
        }
        (Opcode::GetKernelLocalSizeForSubgroupCount, &[count]) => local_size_for(b, queue, child, count, ty)?,
        _ => return None,
    })
}

/// Of one work-group.
struct SubGroups {
    items: Value,
    size: Value,
}

impl SubGroups {
    fn of(b: &mut Builder, queue: Queue, child: Value, range: Value) -> Option<Self> {
        let mut range = NdRange::read(b, range)?;
        // With no local size, the answer is for the longest row that a work-group can be.
        let most = queue.fact(b, child, offset_of!(Facts, work_group_size));
        let most = b.zext_or_trunc(most, Type::I64);
        let is_short = b.icmp(IntPredicate::Ult, range.global[0], most);
        let longest = b.select(is_short, range.global[0], most);
        range.local[0] = or_else(b, range.local[0], longest);
        let (items, row) = (range.group_size(b), or_else(b, range.local[0], b.int(Type::I64, 1)));
        let [items, row] = [items, row].map(|it| b.zext_or_trunc(it, Type::I32));
        let fixed = queue.fact(b, child, offset_of!(Facts, sub_group_size));
        Some(Self { items, size: or_else(b, fixed, row) })
    }
}

/// `value`, unless it is zero.
fn or_else(b: &mut Builder, value: Value, otherwise: Value) -> Value {
    let is_zero = b.icmp_int(IntPredicate::Eq, value, 0);
    b.select(is_zero, otherwise, value)
}

/// A row that has `count` whole sub-groups, or zero if there is none.
fn local_size_for(b: &mut Builder, queue: Queue, child: Value, count: Value, ty: Type) -> Option<Value> {
    if !b.module.types.is_int(ty) {
        return None;
    }
    let [most, fixed] = [offset_of!(Facts, work_group_size), offset_of!(Facts, sub_group_size)]
        .map(|field| queue.fact(b, child, field));
    let size = or_else(b, fixed, most);
    let (items, most_count) = (b.binary(BinaryOp::Mul, count, size), b.binary(BinaryOp::UDiv, most, size));
    let fits = b.icmp(IntPredicate::Ule, count, most_count);
    let items = b.select(fits, items, b.i32(0));
    Some(b.zext_or_trunc(items, ty))
}
