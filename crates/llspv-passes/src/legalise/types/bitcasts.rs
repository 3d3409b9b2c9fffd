//! Bitcasts that OpBitcast cannot do become shifts of the lanes, the first lane lowest.
//!
//! ```text
//! %n = bitcast <2 x i4> %v to i8     %n = or (zext %v[0]), (shl (zext %v[1]), 4)
//! ```

use llspv_ir::{BinaryOp, Builder, CastOp, Edit, Inst, Result, Type, Value};

use super::vectors::{from_lanes, lanes_of};
use crate::legalise::context::Context;

pub fn is_legal(cx: Context, from: Type, to: Type) -> bool {
    let plain = [from, to].iter().all(|&ty| cx.is_legal(ty) && !cx.facts(ty).boolean);
    match (cx.module.types.lanes(from), cx.module.types.lanes(to)) {
        (None, None) => plain || from != to,
        (Some(from), Some(to)) => plain && from.max(to) % from.min(to) == 0,
        _ => plain,
    }
}

pub fn lower(cx: Context, b: &mut Builder, inst: Inst) -> Result<Edit> {
    let (types, ty, value) = (&cx.module.types, b.body[inst].ty, b.body.operands(inst)[0]);
    if types.agree(ty, b.type_of(value)) {
        return Ok(Edit::Replace(value));
    }
    let (sources, lane) = (lanes_of(b, value), types.scalar(ty));
    let lanes = if types.is_pointer(lane) {
        sources
    } else {
        regroup(b, &sources, &vec![lane; types.lanes(ty).unwrap_or(1) as usize])
    };
    Ok(Edit::Replace(from_lanes(b, ty, &lanes)))
}

/// The bits of an integer or float, or of each lane.
pub fn to_bits(b: &mut Builder, value: Value) -> Value {
    b.bitcast(value, b.module.bits_type(b.type_of(value)))
}

/// The same bits as another type, either of which may be a pointer.
pub fn reinterpret(b: &mut Builder, value: Value, ty: Type) -> Value {
    let (module, from) = (b.module, b.type_of(value));
    match (from.has_pointers(), ty.has_pointers()) {
        (true, false) => {
            let addresses = b.cast(CastOp::PtrToInt, value, module.bits_type(from));
            b.bitcast(addresses, ty)
        }
        (false, true) => {
            let addresses = b.bitcast(value, module.bits_type(ty));
            b.cast(CastOp::IntToPtr, addresses, ty)
        }
        _ => b.bitcast(value, ty),
    }
}

/// Lays the bits of `sources` end to end, followed by zeros, and cuts values of the types `targets` from
/// them. All are integers or floats, or all are vectors of one length, which are regrouped lane by lane.
pub fn regroup(b: &mut Builder, sources: &[Value], targets: &[Type]) -> Vec<Value> {
    let width = |b: &Builder, ty| b.module.bits_of(b.module.types.scalar(ty));
    let sources: Vec<Value> = sources.iter().map(|&source| to_bits(b, source)).collect();
    let (mut next, mut used) = (0, 0);
    let mut cut = |target: Type| {
        let (ty, mut filled, mut bits) = (b.module.bits_type(target), 0, None);
        while let Some(&source) = sources.get(next).filter(|_| filled < width(b, ty)) {
            let rest = if used == 0 { source } else { b.binary_int(BinaryOp::LShr, source, used) };
            let rest = b.zext_or_trunc(rest, ty);
            bits = Some(bits.map_or(rest, |low| {
                let high = b.binary_int(BinaryOp::Shl, rest, filled);
                b.binary(BinaryOp::Or, low, high)
            }));
            let source_width = width(b, b.type_of(source));
            let taken = (source_width - used).min(width(b, ty) - filled);
            filled += taken;
            (next, used) = if used + taken == source_width { (next + 1, 0) } else { (next, used + taken) };
        }
        b.bitcast(bits.unwrap_or_else(|| b.null(ty)), target)
    };
    targets.iter().map(|&target| cut(target)).collect()
}
