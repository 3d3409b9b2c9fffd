//! Intrinsics that allocate or compute an address. Their types are laid out as the data layout says.
//!
//! ```text
//! call @llvm.structured.gep(ptr elementtype(%S) %p, i32 1)    =>    getelementptr %S, ptr %p, 0, 1
//! ```

use llspv_ir::{Align, Builder, Op, Type, Value, limits};

use super::{Call, is_integer, is_pointer};

pub(super) fn structured_alloca(b: &mut Builder, call: &Call) -> Option<Value> {
    Some(b.push(Op::Alloca { ty: call.attributes.result.pointee?, align: None }, call.ty, &[]))
}

pub(super) fn structured_gep(b: &mut Builder, call: &Call) -> Option<Value> {
    step_in(b, call, 1, call.values.get(1..)?)
}

pub(super) fn struct_member(b: &mut Builder, call: &Call) -> Option<Value> {
    step_in(b, call, 1, call.values.get(1..2)?)
}

pub(super) fn array_element(b: &mut Builder, call: &Call) -> Option<Value> {
    let &[_, dimension, index] = &call.values[..] else { return None };
    let depth = b.as_int(dimension).filter(|&depth| depth <= limits::NESTING as u64)?;
    step_in(b, call, depth as usize, &[index])
}

/// A `getelementptr` on the first argument, with so many zeros and then `indices`.
fn step_in(b: &mut Builder, call: &Call, zeros: usize, indices: &[Value]) -> Option<Value> {
    let base = call.values.first().copied().filter(|&base| is_pointer(b, base))?;
    let source = call.attributes.param(0).pointee.or(b.module.types.pointee(b.type_of(base)))?;
    Some(b.gep(source, base, &[&vec![b.i32(0); zeros], indices].concat()))
}

/// Follows a relative pointer: an offset from the start of the table that holds it.
pub(super) fn load_relative(b: &mut Builder, call: &Call) -> Option<Value> {
    let &[table, place] = &call.values[..] else { return None };
    if !is_pointer(b, table) || !is_integer(b, place) {
        return None;
    }
    let entry = b.gep(Type::I8, table, &[place]);
    let offset = b.load(Type::I32, entry, Align::new(4)?);
    Some(b.gep(Type::I8, table, &[offset]))
}
