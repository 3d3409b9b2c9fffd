//! Intrinsics that access memory one element at a time.
//!
//! ```text
//! memset.pattern(%p, i32 %x, %count)    =>    for each %i below %count:
//!                                               store i32 %x, (getelementptr i32, %p, %i)
//! ```

use llspv_ir::{Access, Align, BinaryOp, Builder, Flags, Op, Ordering, SyncScope, Type, Value};

use super::{Call, is_integer, is_pointer};
use crate::control::for_each_index;
use crate::legalise::memory::memory_intrinsics::{for_each_moved, in_every_byte};
use crate::legalise::types::vectors::lanes_of;

/// What a lowering gives for a call that has no result.
fn done(b: &Builder) -> Option<Value> {
    Some(b.undef(Type::VOID))
}

fn volatility(b: &Builder, is_volatile: Value) -> Option<Flags> {
    Some(if b.as_int(is_volatile)? == 0 { Flags::empty() } else { Flags::VOLATILE })
}

/// The type of the elements of an `element.unordered.atomic` call, their number, and how to access one.
fn atomic_elements(b: &mut Builder, call: &Call) -> Option<(Type, Value, Access)> {
    let &[target, _, bytes, size] = &call.values[..] else { return None };
    let align = Align::new(b.as_int(size).filter(|&size| size <= 16)?)?;
    if !is_pointer(b, target) || !is_integer(b, bytes) {
        return None;
    }
    let bytes = b.zext_or_trunc(bytes, b.module.size_type());
    // These intrinsics only guarantee that no element is torn. Device scope, which every driver has, is enough.
    let access = Access { align: Some(align), ordering: Ordering::Unordered, scope: SyncScope::Device };
    Some((
        b.module.types.int(8 * align.bytes() as u32),
        b.binary_int(BinaryOp::UDiv, bytes, align.bytes()),
        access,
    ))
}

fn copy_element(b: &mut Builder, call: &Call, element: Type, access: Access, index: Value) {
    let [target, source] = [0, 1].map(|argument| b.gep(element, call.values[argument], &[index]));
    let value = b.push(Op::Load(access), element, &[source]);
    b.push(Op::Store(access), Type::VOID, &[target, value]);
}

pub(super) fn copy_elements(b: &mut Builder, call: &Call) -> Option<Value> {
    let (element, count, access) = atomic_elements(b, call)?;
    for_each_index(b, count, |b, index| copy_element(b, call, element, access, index));
    done(b)
}

pub(super) fn move_elements(b: &mut Builder, call: &Call) -> Option<Value> {
    let (element, count, access) = atomic_elements(b, call)?;
    let ends = [call.values[0], call.values[1]];
    for_each_moved(b, ends, count, |b, index| copy_element(b, call, element, access, index));
    done(b)
}

pub(super) fn set_elements(b: &mut Builder, call: &Call) -> Option<Value> {
    let (element, count, access) = atomic_elements(b, call)?;
    let value = in_every_byte(b, call.values[1], element);
    fill(b, call.values[0], value, count, access, Flags::empty())
}

pub(super) fn set_pattern(b: &mut Builder, call: &Call) -> Option<Value> {
    let &[target, value, count, is_volatile] = &call.values[..] else { return None };
    if !is_integer(b, count) || !b.type_of(value).is_storable() {
        return None;
    }
    let align = call.attributes.param(0).align.unwrap_or(Align::ONE);
    let access = Access::plain(Some(align.at_offset(b.module.size_of(b.type_of(value)))));
    let count = b.zext_or_trunc(count, b.module.size_type());
    fill(b, target, value, count, access, volatility(b, is_volatile)?)
}

fn fill(
    b: &mut Builder,
    start: Value,
    value: Value,
    count: Value,
    access: Access,
    flags: Flags,
) -> Option<Value> {
    for_each_index(b, count, |b, index| {
        let place = b.gep(b.type_of(value), start, &[index]);
        b.add(Op::Store(access), flags, Type::VOID, &[place, value]);
    });
    done(b)
}

/// Where the elements of a matrix are in memory, in the order of its lanes.
struct Elements {
    pointers: Vec<Value>,
    access: Access,
    flags: Flags,
}

/// The arguments from `first` on are the pointer, the stride in elements, the volatility and the shape.
fn matrix_elements(b: &mut Builder, call: &Call, ty: Type, first: usize) -> Option<Elements> {
    let &[start, stride, is_volatile, rows, columns] = call.values.get(first..)? else { return None };
    let (rows, columns, element) = (b.as_int(rows)?, b.as_int(columns)?, b.module.types.scalar(ty));
    if rows.checked_mul(columns)? != u64::from(b.module.types.lanes(ty)?) || !is_integer(b, stride) {
        return None;
    }
    let stride = b.zext_or_trunc(stride, b.module.size_type());
    let mut pointers = Vec::new();
    for column in 0..columns {
        let offset = b.binary_int(BinaryOp::Mul, stride, column);
        let top = b.gep(element, start, &[offset]);
        pointers.extend((0..rows).map(|row| b.gep(element, top, &[b.int(b.type_of(stride), row)])));
    }
    let align = call.attributes.param(first).align.unwrap_or(b.module.align_of(element));
    let access = Access::plain(Some(align.at_offset(b.module.size_of(element))));
    Some(Elements { pointers, access, flags: volatility(b, is_volatile)? })
}

pub(super) fn load_matrix(b: &mut Builder, call: &Call) -> Option<Value> {
    let Elements { pointers, access, flags } = matrix_elements(b, call, call.ty, 0)?;
    let element = b.module.types.scalar(call.ty);
    let load = |pointer| b.add(Op::Load(access), flags, element, &[pointer]).into();
    let lanes: Vec<Value> = pointers.into_iter().map(load).collect();
    Some(b.compose(call.ty, &lanes))
}

pub(super) fn store_matrix(b: &mut Builder, call: &Call) -> Option<Value> {
    let matrix = *call.values.first()?;
    let Elements { pointers, access, flags } = matrix_elements(b, call, b.type_of(matrix), 1)?;
    for (pointer, lane) in pointers.into_iter().zip(lanes_of(b, matrix)) {
        b.add(Op::Store(access), flags, Type::VOID, &[pointer, lane]);
    }
    done(b)
}
