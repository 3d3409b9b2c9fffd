//! Scalarises the vectors whose length or lane type is illegal.
//!
//! ```text
//! %s = add <5 x i32> %a, %b     %s.0 = add i32 %a.0, %b.0
//!                               …
//!                               %s.4 = add i32 %a.4, %b.4
//! ```

use llspv_grammar::{Extension, Opcode, OpenClStd};
use llspv_ir::{Body, Builder, CastOp, Const, Inst, IntPredicate, Op, Operands, Remedy, Type, Value};

use super::split::{Parts, Scheme};
use crate::legalise::context::{Context, in_place_of};
use crate::legalise::legal::Needs;
use crate::legalise::type_facts::is_native_length;

pub struct Lanes;

impl Scheme for Lanes {
    const NEED: Needs = Needs::VECTORS;
    const WHAT: &str = "a vector of an odd length or of unusual lanes";
    const REMEDIES: &[Remedy] = &[
        Remedy::AllowExtensionFor(Extension::ExtLongVector, "any length"),
        Remedy::AllowExtensionFor(Extension::IntelArbitraryPrecisionIntegers, "any integers"),
        Remedy::AllowExtensionFor(Extension::IntelMaskedGatherScatter, "pointers"),
        Remedy::AllowExtensionFor(Extension::KhrBfloat16, "`bfloat`"),
    ];
    const HINT: Option<&str> = Some("use 2, 3, 4, 8 or 16 lanes");

    fn split_constant(cx: Context, constant: Const) -> Option<Vec<Value>> {
        let lanes = cx.module.types.member_count(cx.module.constant(constant).ty)?;
        (0..lanes).map(|lane| cx.module.element(constant, lane).map(Value::from)).collect()
    }

    fn lower(parts: &mut Parts, b: &mut Builder, inst: Inst) -> Option<Vec<Value>> {
        let (ty, operands) = (b.body[inst].ty, b.operands(inst));
        let lanes = match b.body[inst].op {
            Op::ExtractElement => return extract(parts, b, operands[0], operands[1]).map(|lane| vec![lane]),
            Op::InsertElement => {
                let lanes = parts.take(b, operands[0])?;
                insert(b, lanes, operands[1], operands[2])
            }
            Op::ShuffleVector => {
                let sources =
                    [take_lanes(parts, b, operands[0])?, take_lanes(parts, b, operands[1])?].concat();
                let undefined = b.undef(b.module.types.scalar(ty));
                let source = |lane| b.as_int(lane).and_then(|lane| sources.get(lane as usize).copied());
                let mask = Self::split_constant(parts.cx, operands[2].as_const()?)?;
                mask.into_iter().map(|lane| source(lane).unwrap_or(undefined)).collect()
            }
            _ if works_by_lane(parts.cx, b.body, inst) => lane_by_lane(parts, b, inst)?,
            _ => return None,
        };
        Some(if parts.splits(ty) { lanes } else { vec![b.compose(ty, &lanes)] })
    }
}

/// The lanes of a vector, or a scalar alone.
pub fn lanes_of(b: &mut Builder, value: Value) -> Vec<Value> {
    match b.module.types.lanes(b.type_of(value)) {
        Some(lanes) => (0..lanes).map(|lane| b.extract(value, lane)).collect(),
        None => vec![value],
    }
}

/// The reverse of [`lanes_of`].
pub fn from_lanes(b: &mut Builder, ty: Type, lanes: &[Value]) -> Value {
    if b.module.types.lanes(ty).is_some() { b.compose(ty, lanes) } else { lanes[0] }
}

/// OpenCL's instructions keep to its own lengths, whatever an extension adds, except in explicit SIMD.
pub fn is_too_long_for_opencl(cx: Context, body: &Body, inst: Inst) -> bool {
    !cx.rules.shared.is_explicit_simd
        && cx.module.types.lanes(body[inst].ty).is_some_and(|lanes| !is_native_length(lanes))
        && works_by_lane(cx, body, inst)
}

/// Whether each lane of the result depends on the same lane of the operands, and on no other.
fn works_by_lane(cx: Context, body: &Body, inst: Inst) -> bool {
    use Opcode::*;
    use OpenClStd::{Cross, FastNormalize, Normalize, Shuffle, Shuffle2};
    let types = &cx.module.types;
    let has_pointer = || body.operands(inst).iter().any(|&it| types.is_pointer(body.type_of(cx.module, it)));
    types.lanes(body[inst].ty).is_some()
        && match body[inst].op {
            Op::OpenCl(Cross | Normalize | FastNormalize | Shuffle | Shuffle2)
            | Op::Cast(CastOp::Bitcast) => false,
            Op::OpenCl(_) => !has_pointer(),
            Op::Spirv(
                ConvertFToU | ConvertFToS | ConvertSToF | ConvertUToF | UConvert | SConvert | FConvert,
            )
            | Op::Spirv(SatConvertSToU | SatConvertUToS | IsNan | IsInf | IsFinite | IsNormal | SignBitSet)
            | Op::Spirv(BitCount | BitReverse | FmaKHR | ExpectKHR | ArithmeticFenceEXT) => true,
            op => matches!(
                op,
                Op::Binary(_)
                    | Op::FNeg
                    | Op::ICmp(_)
                    | Op::FCmp(_)
                    | Op::Cast(_)
                    | Op::Select
                    | Op::Gep { .. }
            ),
        }
}

fn take_lanes(parts: &mut Parts, b: &mut Builder, value: Value) -> Option<Vec<Value>> {
    if parts.splits(b.type_of(value)) { parts.take(b, value) } else { Some(lanes_of(b, value)) }
}

fn lane_by_lane(parts: &mut Parts, b: &mut Builder, inst: Inst) -> Option<Vec<Value>> {
    let (op, ty) = (b.body[inst].op, b.body[inst].ty);
    let sources: Vec<Vec<Value>> =
        b.operands(inst).into_iter().map(|operand| take_lanes(parts, b, operand)).collect::<Option<_>>()?;
    let (count, ty) = (b.module.types.lanes(ty)? as usize, b.module.types.scalar(ty));
    let compute = |lane: usize| {
        let operands: Operands = sources.iter().map(|source| source[lane % source.len()]).collect();
        in_place_of(b, inst, op, ty, &operands)
    };
    Some((0..count).map(compute).collect())
}

fn extract(parts: &mut Parts, b: &mut Builder, vector: Value, index: Value) -> Option<Value> {
    if let Some(known) = b.as_int(index) {
        let last = u64::from(b.module.types.lanes(b.type_of(vector))?) - 1;
        let lane = known.min(last) as usize;
        return parts.pick(vector, lane..lane + 1)?.pop();
    }
    let (lanes, index) = (parts.take(b, vector)?, b.zext_or_trunc(index, Type::I32));
    Some((1..).zip(&lanes[1..]).fold(lanes[0], |other, (number, &lane)| {
        let is_this = b.icmp_int(IntPredicate::Eq, index, number);
        b.select(is_this, lane, other)
    }))
}

fn insert(b: &mut Builder, mut lanes: Vec<Value>, value: Value, index: Value) -> Vec<Value> {
    if let Some(known) = b.as_int(index) {
        lanes.get_mut(known as usize).into_iter().for_each(|lane| *lane = value);
        return lanes;
    }
    let index = b.zext_or_trunc(index, Type::I32);
    for (number, lane) in (0..).zip(&mut lanes) {
        let is_this = b.icmp_int(IntPredicate::Eq, index, number);
        *lane = b.select(is_this, value, *lane);
    }
    lanes
}
