//! Masked loads and stores: a test and a scalar access for each lane, so that no other byte is touched.
//!
//! ```text
//! llvm.masked.store %v, %p, %mask     for each lane %i:  if %mask[%i] { store %v[%i], %p + %i }
//! ```

use llspv_grammar::Opcode;
use llspv_ir::{Align, BinaryOp, Builder, Edit, Error, Inst, Intrinsic, Op, Result, Type, Value};

use super::combine;
use crate::control::if_then;
use crate::legalise::context::Context;

/// Where the lanes are in memory.
#[derive(Clone, Copy)]
enum Places {
    /// Each at its own offset from this pointer.
    InOrder(Value),
    /// Those that the mask picks, side by side from this pointer.
    Packed(Value),
    /// Each at its lane of this vector of pointers.
    Scattered(Value),
}

pub fn lower(cx: Context, b: &mut Builder, inst: Inst, intrinsic: Intrinsic) -> Result<Edit> {
    use Intrinsic::{
        MaskedCompressStore, MaskedExpandLoad, MaskedGather, MaskedLoad, MaskedScatter, MaskedStore,
    };
    let (module, operands) = (cx.module, b.operands(inst));
    // `vector` is what is stored, or what a load gives for the lanes that it skips.
    let (mut places, align, mask, vector) = match (intrinsic, &operands[..]) {
        (MaskedLoad, &[at, align, mask, vector]) | (MaskedStore, &[vector, at, align, mask]) => {
            (Places::InOrder(at), b.as_int(align), mask, vector)
        }
        (MaskedGather, &[at, align, mask, vector]) | (MaskedScatter, &[vector, at, align, mask]) => {
            (Places::Scattered(at), b.as_int(align), mask, vector)
        }
        (MaskedExpandLoad, &[at, mask, vector]) | (MaskedCompressStore, &[vector, at, mask]) => {
            (Places::Packed(at), Some(1), mask, vector)
        }
        _ => return Ok(Edit::Keep),
    };
    let (ty, is_load) = (b.type_of(vector), b.body[inst].ty != Type::VOID);
    let (lane_type, align) = (module.types.scalar(ty), align.and_then(Align::new).unwrap_or(Align::ONE));
    let stride = module.store_size_of(lane_type);
    match places {
        Places::Scattered(at) if cx.is_legal(b.type_of(at)) && cx.facts(ty).storable => {
            let pointers = module.types.shaped_like(ty, module.types.pointer_to(lane_type, b.space_of(at)));
            let (at, align) = (b.bitcast(at, pointers), b.int(Type::I32, align.bytes()));
            if is_load {
                return Ok(Edit::Replace(b.spirv(Opcode::MaskedGatherINTEL, ty, &[at, align, mask, vector])));
            }
            b.spirv(Opcode::MaskedScatterINTEL, Type::VOID, &[vector, at, align, mask]);
            return Ok(Edit::Remove);
        }
        Places::InOrder(_) | Places::Packed(_) if module.bits_of(lane_type) != 8 * stride => {
            let message = format!("the lanes of this `llvm.{}` are not whole bytes", intrinsic.name());
            return Err(Error::unsupported(message).with_hint("extend them to a multiple of 8 bits"));
        }
        _ => {}
    }
    let mut loaded = Vec::new();
    for lane in 0..module.types.lanes(ty).unwrap_or(0) {
        let (enabled, value) = (b.extract(mask, lane), b.extract(vector, lane));
        let offset = u64::from(lane) * stride;
        let (pointer, align) = match places {
            Places::InOrder(start) => (b.offset(start, offset), align.at_offset(offset)),
            Places::Scattered(pointers) => (b.extract(pointers, lane), align),
            Places::Packed(next) => {
                let count = b.zext_or_trunc(enabled, module.size_type());
                let step = b.binary_int(BinaryOp::Mul, count, stride);
                places = Places::Packed(b.gep(Type::I8, next, &[step]));
                (next, align)
            }
        };
        if is_load {
            loaded.extend(if_then(b, enabled, [value], |b| [b.load(lane_type, pointer, align)]));
        } else {
            if_then(b, enabled, [], |b| {
                b.store(pointer, value, align);
                []
            });
        }
    }
    Ok(if is_load { Edit::Replace(b.compose(ty, &loaded)) } else { Edit::Remove })
}

/// A histogram's lanes take turns, since several may point to one bucket.
pub fn update_buckets(b: &mut Builder, intrinsic: Intrinsic, operands: &[Value]) -> Option<()> {
    let &[buckets, amount, mask] = operands else { return None };
    let op = match intrinsic {
        Intrinsic::HistogramAdd => Op::Binary(BinaryOp::Add),
        Intrinsic::HistogramUAddSat => Op::Intrinsic(Intrinsic::UAddSat),
        Intrinsic::HistogramUMax => Op::Intrinsic(Intrinsic::UMax),
        Intrinsic::HistogramUMin => Op::Intrinsic(Intrinsic::UMin),
        _ => return None,
    };
    let (ty, align) = (b.type_of(amount), b.module.align_of(b.type_of(amount)));
    for lane in 0..b.module.types.lanes(b.type_of(mask))? {
        let (enabled, bucket) = (b.extract(mask, lane), b.extract(buckets, lane));
        if_then(b, enabled, [], |b| {
            let old = b.load(ty, bucket, align);
            let new = combine(b, op, old, amount);
            b.store(bucket, new, align);
            []
        });
    }
    Some(())
}
