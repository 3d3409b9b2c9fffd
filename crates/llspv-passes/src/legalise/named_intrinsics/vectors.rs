//! Vector intrinsics whose operands vary in number or kind.
//!
//! ```text
//! vector.interleave3(<a, b>, <c, d>, <e, f>)    =>    <a, c, e, b, d, f>
//! ```

use llspv_ir::{BinaryOp, Builder, CastOp, IntPredicate, Intrinsic, Type, Value};

use super::{Call, is_integer, is_pointer};
use crate::legalise::intrinsics::{lane_numbers, lanes_below};
use crate::legalise::types::vectors::lanes_of;

pub(super) fn step_vector(b: &mut Builder, call: &Call) -> Option<Value> {
    (call.ty.is_vector() && call.ty.has_ints()).then(|| lane_numbers(b, call.ty))
}

pub(super) fn interleave(b: &mut Builder, call: &Call) -> Option<Value> {
    let (types, ways) = (&b.module.types, call.values.len());
    let (part, length) = (b.type_of(*call.values.first()?), types.lanes(call.ty)?);
    let each = types.lanes(part).filter(|&each| each as usize * ways == length as usize)?;
    if call.values.iter().any(|&value| !types.agree(b.type_of(value), part)) {
        return None;
    }
    if let &[even, odd] = &call.values[..] {
        return Some(b.shuffle(even, odd, (0..length).map(|lane| Some(lane / 2 + lane % 2 * each))));
    }
    let places = (0..each).flat_map(|lane| call.values.iter().map(move |&value| (value, lane)));
    let lanes: Vec<Value> = places.map(|(value, lane)| b.extract(value, lane)).collect();
    Some(b.compose(call.ty, &lanes))
}

pub(super) fn deinterleave(b: &mut Builder, call: &Call) -> Option<Value> {
    let (types, &[whole]) = (&b.module.types, &call.values[..]) else { return None };
    let (ways, part) = (types.as_struct(call.ty)?.members().len(), types.member(call.ty, 0)?);
    let lanes = lanes_of(b, whole);
    if lanes.len() != ways * types.lanes(part)? as usize {
        return None;
    }
    let every_nth = |first| lanes.iter().copied().skip(first).step_by(ways).collect::<Vec<_>>();
    let parts: Vec<Value> = (0..ways).map(|first| b.compose(part, &every_nth(first))).collect();
    Some(b.compose(call.ty, &parts))
}

/// The lanes that can be loaded from the first address before any is stored at the second.
pub(super) fn write_after_read_mask(b: &mut Builder, call: &Call) -> Option<Value> {
    let [read, written] = addresses(b, call)?;
    let distance = b.intrinsic(Intrinsic::USubSat, b.type_of(read), &[written, read]);
    independent_lanes(b, call, distance)
}

/// The lanes that can be stored at the first address before any is loaded from the second.
pub(super) fn read_after_write_mask(b: &mut Builder, call: &Call) -> Option<Value> {
    let both = addresses(b, call)?;
    let [high, low] =
        [Intrinsic::UMax, Intrinsic::UMin].map(|end| b.intrinsic(end, b.type_of(both[0]), &both));
    let distance = b.binary(BinaryOp::Sub, high, low);
    independent_lanes(b, call, distance)
}

/// The first two arguments, which are pointers in LLVM 22 and integers from 23.
fn addresses(b: &mut Builder, call: &Call) -> Option<[Value; 2]> {
    let &[first, second, _] = &call.values[..] else { return None };
    let both = [first, second]
        .map(|it| if is_pointer(b, it) { b.cast(CastOp::PtrToInt, it, b.module.size_type()) } else { it });
    is_integer(b, both[0]).then_some(both)
}

/// The lanes that start less than `distance` bytes in, or all of them if that is zero.
fn independent_lanes(b: &mut Builder, call: &Call, distance: Value) -> Option<Value> {
    let size = b.as_int(call.values[2]).filter(|&size| size > 0 && call.ty.is_vector())?;
    let (is_zero, last_byte) =
        (b.icmp_int(IntPredicate::Eq, distance, 0), b.binary_int(BinaryOp::Sub, distance, 1));
    let last_lane = b.binary_int(BinaryOp::UDiv, last_byte, size);
    let count = b.binary_int(BinaryOp::Add, last_lane, 1);
    let some = lanes_below(b, count, call.ty);
    Some(b.select(is_zero, b.int(b.module.types.shaped_like(call.ty, Type::BOOL), 1), some))
}
