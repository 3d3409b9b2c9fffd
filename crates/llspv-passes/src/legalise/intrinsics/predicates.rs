//! What the loop vectoriser makes of conditions: intrinsics that make, search or obey a mask of lanes.
//!
//! ```text
//! %q = masked.udiv(%x, %y, %mask)    =>    for each lane:  %safe = select %mask, %y, 1
//!                                                          %q = udiv %x, %safe
//! ```
//!
//! A disabled lane may hold poison, so it is passed over with `select`, and never with `and`.

use llspv_ir::{BinaryOp, Builder, IntPredicate, Op, Result, Type, Value};

use super::width;
use crate::legalise::context::Context;
use crate::legalise::types::vectors::{from_lanes, lanes_of};

/// `<0, 1, 2, …>`, for a vector of integers.
pub fn lane_numbers(b: &Builder, ty: Type) -> Value {
    let types = &b.module.types;
    let number = |lane: u32| b.module.int(types.scalar(ty), lane.into());
    b.module.aggregate(ty, (0..types.lanes(ty).unwrap_or(0)).map(number).collect::<Vec<_>>()).into()
}

/// The mask of the first `count` lanes of a vector like `shape`.
pub fn lanes_below(b: &mut Builder, count: Value, shape: Type) -> Value {
    let count = at_most(b, count, b.module.types.lanes(shape).unwrap_or(0));
    let counts = b.splat(count, shape);
    b.icmp(IntPredicate::Ult, lane_numbers(b, b.type_of(counts)), counts)
}

/// The lesser of an unsigned integer of any width and `limit`, in 32 bits.
fn at_most(b: &mut Builder, count: Value, limit: u32) -> Value {
    if let Some(known) = b.as_int(count) {
        return b.int(Type::I32, known.min(limit.into()));
    }
    let count = if width(b, count) < 32 { b.zext_or_trunc(count, Type::I32) } else { count };
    let lesser = b.keep_if(IntPredicate::Ult, count, b.int(b.type_of(count), limit.into()));
    b.zext_or_trunc(lesser, Type::I32)
}

/// The lanes whose number, added to `base` without wrapping, is below `end`.
pub fn active_lanes(b: &mut Builder, base: Value, end: Value, ty: Type) -> Value {
    let end = b.keep_if(IntPredicate::Ugt, end, base);
    let count = b.binary(BinaryOp::Sub, end, base);
    lanes_below(b, count, ty)
}

/// How many of `count` elements one pass of a vector loop takes.
pub fn vector_length(b: &mut Builder, count: Value, lanes: Value) -> Value {
    at_most(b, count, b.as_int(lanes).unwrap_or(0) as u32)
}

/// Lane by lane, since LLVM 19, which drivers are built on, folds a vector division by a `select` to the wrong
/// value when one choice is a constant with a zero in it.
pub fn divide(b: &mut Builder, op: BinaryOp, dividend: Value, divisor: Value, mask: Value) -> Value {
    let [dividends, divisors, enabled] = [dividend, divisor, mask].map(|vector| lanes_of(b, vector));
    let one = b.int(b.type_of(divisors[0]), 1);
    let divide_lane = |lane: usize| {
        let safe = b.select(enabled[lane], divisors[lane], one);
        b.binary(op, dividends[lane], safe)
    };
    let results: Vec<Value> = (0..enabled.len()).map(divide_lane).collect();
    from_lanes(b, b.type_of(dividend), &results)
}

/// Gives the number of lanes if all are zero.
pub fn first_nonzero_lane(b: &mut Builder, vector: Value, ty: Type) -> Value {
    let nonzero = if width(b, vector) == 1 { vector } else { b.icmp_int(IntPredicate::Ne, vector, 0) };
    let lanes = lanes_of(b, nonzero);
    let none = b.int(ty, lanes.len() as u64);
    (lanes.into_iter().enumerate().rev())
        .fold(none, |later, (number, found)| b.select(found, b.int(ty, number as u64), later))
}

pub fn last_active(b: &mut Builder, vector: Value, mask: Value, otherwise: Value) -> Value {
    let lanes = lanes_of(b, mask).into_iter().zip(lanes_of(b, vector));
    lanes.fold(otherwise, |earlier, (enabled, lane)| b.select(enabled, lane, earlier))
}

/// Writes the enabled lanes over the start of `packed`.
pub fn compress(b: &mut Builder, vector: Value, mask: Value, mut packed: Value) -> Value {
    let mut count = b.i32(0);
    for (enabled, lane) in lanes_of(b, mask).into_iter().zip(lanes_of(b, vector)) {
        let old = b.push(Op::ExtractElement, b.type_of(lane), &[packed, count]);
        let new = b.select(enabled, lane, old);
        packed = b.push(Op::InsertElement, b.type_of(packed), &[packed, new, count]);
        let step = b.zext_or_trunc(enabled, Type::I32);
        count = b.binary(BinaryOp::Add, count, step);
    }
    packed
}

/// Which enabled lanes of `vector` equal any lane of `wanted`.
pub fn find_any(cx: Context, b: &mut Builder, vector: Value, wanted: Value, mask: Value) -> Result<Value> {
    let (wanted, ty, none) = (lanes_of(b, wanted), b.type_of(vector), b.null(b.type_of(mask)));
    cx.afford(wanted.len() * cx.module.types.lanes(ty).unwrap_or(1) as usize)?;
    let found = wanted.into_iter().fold(none, |found, one| {
        let copies = b.splat(one, ty);
        let equal = b.icmp(IntPredicate::Eq, vector, copies);
        b.binary(BinaryOp::Or, found, equal)
    });
    Ok(b.select(mask, found, none))
}
