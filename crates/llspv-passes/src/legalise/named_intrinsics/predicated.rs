//! The vector-predicated intrinsics, `vp.*`: an operation, a mask, and a count of the lanes that take part.
//! The other lanes of a result are poison, so most simply compute them too. Divisions, reductions and
//! accesses to memory must not.
//!
//! ```text
//! vp.fadd(%x, %y, %mask, %length)    =>    fadd %x, %y
//! vp.load(%p, %mask, %length)        =>    masked.load(%p, %mask and the lanes below %length)
//! ```

use llspv_ir::{BinaryOp, Builder, CastOp, FloatPredicate, IntPredicate, Intrinsic, Op, Type, Value};

use super::{Call, is_integer, plain_operation};
use crate::legalise::context::in_place_of;
use crate::legalise::intrinsics::{lane_numbers, lanes_below, reduces_by, window};
use crate::legalise::types::vectors::lanes_of;

pub(super) fn lower(b: &mut Builder, call: &Call, name: &str) -> Option<Value> {
    let (&length, values) =
        call.values.split_last().filter(|&(&length, _)| b.type_of(length) == Type::I32)?;
    // These have their mask elsewhere than before the length.
    match (name, values) {
        ("select", _) => return Some(in_place_of(b, call.inst, Op::Select, call.ty, values)),
        ("merge", &[mask, chosen, otherwise]) => {
            let mask = enabled(b, mask, length)?;
            return Some(in_place_of(b, call.inst, Op::Select, call.ty, &[mask, chosen, otherwise]));
        }
        ("splice", &[first, second, offset, _, first_length]) if b.type_of(first).is_vector() => {
            let from_the_end = b.module.as_signed(offset.as_const()?)? < 0;
            let start = if from_the_end { b.binary(BinaryOp::Add, first_length, offset) } else { offset };
            return is_integer(b, start).then(|| window(b, [first, second], first_length, start));
        }
        _ => {}
    }
    let (&mask, values) = values.split_last()?;
    if let Some(op) = on_every_lane(call, name) {
        return Some(in_place_of(b, call.inst, op, call.ty, values));
    }
    let ty = call.ty;
    match (name, values) {
        ("splat", &[scalar]) if b.module.types.scalar(ty) == b.type_of(scalar) => Some(b.splat(scalar, ty)),
        ("reverse", &[vector]) => {
            let count = b.module.types.lanes(ty)?;
            let lane = |number: u32| {
                let index = b.binary_int(BinaryOp::Sub, length, u64::from(number) + 1);
                b.push(Op::ExtractElement, b.module.types.scalar(ty), &[vector, index])
            };
            let lanes: Vec<Value> = (0..count).map(lane).collect();
            Some(b.compose(ty, &lanes))
        }
        ("load.ff", &[pointer]) => {
            // It may stop after any lane but the first, and only the first is known not to fault.
            let (vector, count) =
                (b.module.types.member(ty, 0)?, b.intrinsic(Intrinsic::UMin, Type::I32, &[length, b.i32(1)]));
            let mask = enabled(b, mask, count)?;
            let loaded = load(b, call, Intrinsic::MaskedLoad, vector, pointer, mask)?;
            Some(b.compose(ty, &[loaded, count]))
        }
        _ => {
            let mask = enabled(b, mask, length)?;
            on_enabled_lanes(b, call, name, values, mask, length)
        }
    }
}

/// The lanes of `mask` that are below `length`.
fn enabled(b: &mut Builder, mask: Value, length: Value) -> Option<Value> {
    let ty = Some(b.type_of(mask)).filter(|&ty| ty.is_vector() && b.module.types.scalar(ty) == Type::BOOL)?;
    let below = lanes_below(b, length, ty);
    Some(b.select(below, mask, b.null(ty)))
}

/// The operation, if it is harmless on disabled lanes.
fn on_every_lane(call: &Call, name: &str) -> Option<Op> {
    match name {
        "sdiv" | "udiv" | "srem" | "urem" => None,
        "fneg" => Some(Op::FNeg),
        "trunc" => Some(Op::Cast(CastOp::Trunc)),
        "roundtozero" => Some(Op::Intrinsic(Intrinsic::Trunc)),
        "icmp" => IntPredicate::from_keyword(call.words.first()?).map(Op::ICmp),
        "fcmp" => FloatPredicate::from_keyword(call.words.first()?).map(Op::FCmp),
        _ => plain_operation(name),
    }
}

fn on_enabled_lanes(
    b: &mut Builder,
    call: &Call,
    name: &str,
    values: &[Value],
    mask: Value,
    length: Value,
) -> Option<Value> {
    use Intrinsic::*;
    let ty = call.ty;
    match (name, values) {
        ("sdiv", &[x, y]) => Some(b.intrinsic(MaskedSDiv, ty, &[x, y, mask])),
        ("udiv", &[x, y]) => Some(b.intrinsic(MaskedUDiv, ty, &[x, y, mask])),
        ("srem", &[x, y]) => Some(b.intrinsic(MaskedSRem, ty, &[x, y, mask])),
        ("urem", &[x, y]) => Some(b.intrinsic(MaskedURem, ty, &[x, y, mask])),
        ("cttz.elts", &[vector, _]) if b.type_of(vector).has_ints() && ty.has_ints() => {
            let seen = b.select(mask, vector, b.null(b.type_of(vector)));
            let first = b.intrinsic(CountTrailingZeroLanes, Type::I32, &[seen, b.null(Type::BOOL)]);
            let count = b.intrinsic(UMin, Type::I32, &[first, length]);
            Some(b.zext_or_trunc(count, ty))
        }
        ("load", &[pointer]) => load(b, call, MaskedLoad, ty, pointer, mask),
        ("gather", &[pointers]) => load(b, call, MaskedGather, ty, pointers, mask),
        ("strided.load", &[start, stride]) => {
            let pointers = strided(b, start, stride, mask)?;
            load(b, call, MaskedGather, ty, pointers, mask)
        }
        ("store", &[vector, pointer]) => store(b, call, MaskedStore, vector, pointer, mask),
        ("scatter", &[vector, pointers]) => store(b, call, MaskedScatter, vector, pointers, mask),
        ("strided.store", &[vector, start, stride]) => {
            let pointers = strided(b, start, stride, mask)?;
            store(b, call, MaskedScatter, vector, pointers, mask)
        }
        (_, &[start, vector]) => {
            let op = reduces_by(Intrinsic::from_name(&format!("vector.{name}"))?)?;
            let lanes = lanes_of(b, mask).into_iter().zip(lanes_of(b, vector));
            Some(lanes.fold(start, |so_far, (enabled, lane)| {
                let with_lane = b.push(op, ty, &[so_far, lane]);
                b.select(enabled, with_lane, so_far)
            }))
        }
        _ => None,
    }
}

/// A pointer for each lane of `mask`, `stride` bytes after the one before.
fn strided(b: &mut Builder, start: Value, stride: Value, mask: Value) -> Option<Value> {
    if !is_integer(b, stride) || !super::is_pointer(b, start) {
        return None;
    }
    let (shape, stride) = (b.type_of(mask), b.sext_or_trunc(stride, b.module.size_type()));
    let strides = b.splat(stride, shape);
    let offsets = b.binary(BinaryOp::Mul, strides, lane_numbers(b, b.type_of(strides)));
    let pointers = b.module.types.shaped_like(shape, b.module.types.pointer(b.space_of(start)));
    Some(b.push(Op::Gep { source: Type::I8 }, pointers, &[start, offsets]))
}

/// The alignment that every lane of type `vector` has, by the pointer that is argument `index`.
fn alignment(b: &Builder, call: &Call, index: usize, vector: Type) -> Option<Value> {
    if !vector.is_vector() {
        return None;
    }
    let natural = b.module.align_of(b.module.types.scalar(vector));
    Some(b.int(Type::I32, call.attributes.param(index).align.map_or(natural, |it| it.min(natural)).bytes()))
}

fn load(b: &mut Builder, call: &Call, how: Intrinsic, ty: Type, from: Value, mask: Value) -> Option<Value> {
    Some(b.intrinsic(how, ty, &[from, alignment(b, call, 0, ty)?, mask, b.undef(ty)]))
}

fn store(
    b: &mut Builder,
    call: &Call,
    how: Intrinsic,
    vector: Value,
    to: Value,
    mask: Value,
) -> Option<Value> {
    Some(b.intrinsic(how, Type::VOID, &[vector, to, alignment(b, call, 1, b.type_of(vector))?, mask]))
}
