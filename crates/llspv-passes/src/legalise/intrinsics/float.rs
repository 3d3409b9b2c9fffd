//! Floating-point intrinsics. Most are OpenCL's functions under another name.
//!
//! ```text
//! %f = llvm.floor float %x     %f = OpenCL.floor float %x
//! %n = llvm.lround i32 %x      %n = fptosi (OpenCL.round float %x)
//! ```

use llspv_grammar::{Decoration, Opcode, OpenClStd};
use llspv_ir::{
    BinaryOp, Builder, CastOp, Decorated, Flags, FloatKind, FloatPredicate, Inst, IntPredicate, Intrinsic,
    Op, Type, Value,
};

use super::integer::{Sign, clamp_to};
use super::{is_native, width};
use crate::legalise::context::{Context, in_place_of};
use crate::legalise::type_facts::is_native_length;
use crate::legalise::types::bitcasts::to_bits;
use crate::legalise::types::vectors::lanes_of;

pub fn lower(cx: Context, b: &mut Builder, inst: Inst, intrinsic: Intrinsic) -> Option<Value> {
    use Intrinsic::*;
    let (ty, operands) = (b.body[inst].ty, b.operands(inst));
    let x = *operands.first()?;
    let call = |b: &mut Builder, function, operands: &[Value]| {
        in_place_of(b, inst, Op::OpenCl(function), b.type_of(x), operands)
    };
    if let Some(function) = opencl_equivalent(intrinsic) {
        let is_rough =
            b.body[inst].flags.contains(Flags::APPROXIMATE) && b.module.types.scalar(ty) == Type::FLOAT;
        return Some(call(b, native(function).filter(|_| is_rough).unwrap_or(function), &operands));
    }
    Some(match intrinsic {
        FMulAdd if cx.rules.shared.options.fmuladd_as_mad => call(b, OpenClStd::Mad, &operands),
        FMulAdd => {
            b.body[inst].flags |= Flags::ALLOW_CONTRACTION;
            let product = in_place_of(b, inst, Op::Binary(BinaryOp::FMul), ty, &operands[..2]);
            in_place_of(b, inst, Op::Binary(BinaryOp::FAdd), ty, &[product, operands[2]])
        }
        Canonicalize => b.binary(BinaryOp::FMul, x, b.float(ty, 1.0)),
        Powi | Ldexp => {
            let exponent = exponent_operand(b, operands[1], ty);
            call(b, if intrinsic == Powi { OpenClStd::Pown } else { OpenClStd::Ldexp }, &[x, exponent])
        }
        SinCos | SinCosPi | Modf | Frexp => {
            let mut both = |functions: [OpenClStd; 2]| functions.map(|function| call(b, function, &[x]));
            let parts = match intrinsic {
                SinCos => both([OpenClStd::Sin, OpenClStd::Cos]),
                SinCosPi => both([OpenClStd::Sinpi, OpenClStd::Cospi]),
                // No function can store a `bfloat`. Both parts of one are exact in it.
                Modf if b.module.types.float_kind(b.type_of(x)) == Some(FloatKind::BFloat) => {
                    let narrow = b.type_of(x);
                    let wide = b.cast(CastOp::FpExt, x, b.module.types.shaped_like(narrow, Type::FLOAT));
                    let parts = with_second_result(b, OpenClStd::Modf, wide, Type::FLOAT);
                    parts.map(|part| b.cast(CastOp::FpTrunc, part, narrow))
                }
                Modf => with_second_result(b, OpenClStd::Modf, x, b.module.types.scalar(b.type_of(x))),
                _ => {
                    let [fraction, exponent] = with_second_result(b, OpenClStd::Frexp, x, Type::I32);
                    [fraction, b.sext_or_trunc(exponent, b.module.types.member(ty, 1)?)]
                }
            };
            b.compose(ty, &parts)
        }
        LRint | LlRint | LRound | LlRound => {
            let function =
                if matches!(intrinsic, LRint | LlRint) { OpenClStd::Rint } else { OpenClStd::Round };
            let whole = call(b, function, &[x]);
            b.cast(CastOp::FpToSi, whole, ty)
        }
        FpToSiSat => saturate(b, Sign::Signed, x, ty),
        FpToUiSat => saturate(b, Sign::Unsigned, x, ty),
        ConvertToFp16 => {
            let half = b.cast(CastOp::FpTrunc, x, Type::HALF);
            b.bitcast(half, ty)
        }
        ConvertFromFp16 => {
            let half = b.bitcast(x, Type::HALF);
            b.cast(CastOp::FpExt, half, ty)
        }
        IsFpClass => is_in_classes(b, x, b.module.as_splat_int(operands[1])?)?,
        MinNum | MaxNum | Minimum | Maximum | MinimumNum | MaximumNum => {
            extreme(b, intrinsic, b.body[inst].flags, x, *operands.get(1)?)?
        }
        _ => return None,
    })
}

/// The function of the driver's own accuracy, which only `float` has.
fn native(function: OpenClStd) -> Option<OpenClStd> {
    use OpenClStd::*;
    Some(match function {
        Cos => NativeCos,
        Exp => NativeExp,
        Exp2 => NativeExp2,
        Exp10 => NativeExp10,
        Log => NativeLog,
        Log2 => NativeLog2,
        Log10 => NativeLog10,
        Sin => NativeSin,
        Sqrt => NativeSqrt,
        Tan => NativeTan,
        _ => return None,
    })
}

fn opencl_equivalent(intrinsic: Intrinsic) -> Option<OpenClStd> {
    use Intrinsic::*;
    Some(match intrinsic {
        FAbs => OpenClStd::Fabs,
        Sqrt => OpenClStd::Sqrt,
        Floor => OpenClStd::Floor,
        Ceil => OpenClStd::Ceil,
        Trunc => OpenClStd::Trunc,
        // A kernel always rounds to nearest even, and raises no exceptions.
        Rint | NearbyInt | RoundEven => OpenClStd::Rint,
        Round => OpenClStd::Round,
        Sin => OpenClStd::Sin,
        Cos => OpenClStd::Cos,
        Tan => OpenClStd::Tan,
        Asin => OpenClStd::Asin,
        Acos => OpenClStd::Acos,
        Atan => OpenClStd::Atan,
        Atan2 => OpenClStd::Atan2,
        Sinh => OpenClStd::Sinh,
        Cosh => OpenClStd::Cosh,
        Tanh => OpenClStd::Tanh,
        Exp => OpenClStd::Exp,
        Exp2 => OpenClStd::Exp2,
        Exp10 => OpenClStd::Exp10,
        Log => OpenClStd::Log,
        Log2 => OpenClStd::Log2,
        Log10 => OpenClStd::Log10,
        Pow => OpenClStd::Pow,
        CopySign => OpenClStd::Copysign,
        Fma => OpenClStd::Fma,
        MinNum => OpenClStd::Fmin,
        MaxNum => OpenClStd::Fmax,
        _ => return None,
    })
}

/// The min and max family. Beyond `fmin`, `minimumnum` orders the zeros, and `minimum` also passes on a NaN.
pub fn extreme(b: &mut Builder, intrinsic: Intrinsic, flags: Flags, x: Value, y: Value) -> Option<Value> {
    use Intrinsic::{MaxNum, Maximum, MaximumNum, MinNum, Minimum, MinimumNum};
    let (function, merge_signs) = match intrinsic {
        MinNum | Minimum | MinimumNum => (OpenClStd::Fmin, BinaryOp::Or),
        MaxNum | Maximum | MaximumNum => (OpenClStd::Fmax, BinaryOp::And),
        _ => return None,
    };
    let ty = b.type_of(x);
    let mut result = b.opencl(function, ty, &[x, y]);
    if !matches!(intrinsic, MinNum | MaxNum) && !flags.contains(Flags::NO_SIGNED_ZEROS) {
        let [x_bits, y_bits] = [x, y].map(|value| to_bits(b, value));
        let merged = b.binary(merge_signs, x_bits, y_bits);
        let (equal, merged) = (b.fcmp(FloatPredicate::Oeq, x, y), b.bitcast(merged, ty));
        result = b.select(equal, merged, result);
    }
    if matches!(intrinsic, Minimum | Maximum) && !flags.contains(Flags::NO_NANS) {
        let unordered = b.fcmp(FloatPredicate::Uno, x, y);
        result = b.select(unordered, b.float(ty, f64::NAN), result);
    }
    Some(result)
}

/// An exponent as OpenCL takes it: 32 bits in each lane of `shape`.
fn exponent_operand(b: &mut Builder, exponent: Value, shape: Type) -> Value {
    let ty = b.module.types.shaped_like(b.type_of(exponent), Type::I32);
    let exponent = if width(b, exponent) > 32 { clamp_to(b, Sign::Signed, exponent, ty) } else { exponent };
    let exponent = b.sext_or_trunc(exponent, ty);
    if ty == Type::I32 { b.splat(exponent, shape) } else { exponent }
}

/// Calls a function that stores a second result, with lanes of type `second`, through a pointer.
fn with_second_result(b: &mut Builder, function: OpenClStd, x: Value, second: Type) -> [Value; 2] {
    let (ty, second_ty) = (b.type_of(x), b.module.types.shaped_like(b.type_of(x), second));
    if b.module.types.lanes(ty).is_some_and(|lanes| !is_native_length(lanes)) {
        let lanes = lanes_of(b, x).into_iter();
        let (firsts, seconds): (Vec<_>, Vec<_>) =
            lanes.map(|lane| with_second_result(b, function, lane, second).into()).unzip();
        return [b.compose(ty, &firsts), b.compose(second_ty, &seconds)];
    }
    let align = b.module.align_of(second_ty);
    let slot = b.local(second_ty, align);
    [b.opencl(function, ty, &[x, slot]), b.load(second_ty, slot, align)]
}

fn saturate(b: &mut Builder, sign: Sign, x: Value, ty: Type) -> Value {
    use FloatPredicate::{Oge, Ogt, Ole, Olt};
    let signed = sign == Sign::Signed;
    if is_native(b, ty) {
        let opcode = if signed { Opcode::ConvertFToS } else { Opcode::ConvertFToU };
        let conversion = b.add(Op::Spirv(opcode), Flags::empty(), ty, &[x]);
        b.body.decorate(conversion, Decorated::new(Decoration::SaturatedConversion, &[]));
        return conversion.into();
    }
    // A bound that the float cannot hold becomes an infinity, which is as good.
    let (float, bits) = (b.type_of(x), b.module.types.int_bits(ty).unwrap_or(1) as i32);
    let past_greatest = 2f64.powi(bits - i32::from(signed));
    let (top, bottom) =
        (b.float(float, past_greatest), b.float(float, if signed { -past_greatest } else { 0.0 }));
    let (above_bottom, below_top) = (b.fcmp(Ogt, x, bottom), b.fcmp(Olt, x, top));
    let inside = b.binary(BinaryOp::And, above_bottom, below_top);
    let safe = b.select(inside, x, b.null(float));
    let converted = b.cast(if signed { CastOp::FpToSi } else { CastOp::FpToUi }, safe, ty);
    let (too_low, too_high) = (b.fcmp(Ole, x, bottom), b.fcmp(Oge, x, top));
    let [least, greatest] = sign.range(b, ty);
    let converted = b.select(too_low, least, converted);
    b.select(too_high, greatest, converted)
}

/// How many bits of the significand are stored. The emitter refuses floats of over 64 bits.
pub fn fraction_bits(kind: FloatKind) -> u32 {
    match kind {
        FloatKind::Half => 10,
        FloatKind::BFloat => 7,
        FloatKind::Float => 23,
        _ => 52,
    }
}

/// Tests the bits, since a comparison might take a subnormal for zero. As integers, the magnitudes of each
/// class are a range, and neighbouring ranges take one test.
fn is_in_classes(b: &mut Builder, x: Value, classes: u64) -> Option<Value> {
    let (bits, fraction) = (width(b, x).min(64), fraction_bits(b.module.types.float_kind(b.type_of(x))?));
    let (sign, normal) = (1u64 << (bits - 1), 1u64 << fraction);
    let infinity = sign - normal;
    // Where zero, subnormal, normal, infinity, signalling NaN and quiet NaN start, and their bits in `classes`.
    let starts = [0, 1, normal, infinity, infinity + 1, infinity + normal / 2, sign];
    let [positive, negative] =
        [[6, 7, 8, 9, 0, 1], [5, 4, 3, 2, 0, 1]].map(|bits| bits.map(|bit| classes >> bit & 1 == 1));
    let mut value = to_bits(b, x);
    let mut sides = vec![(0, positive), (sign, negative)];
    if positive == negative {
        value = b.binary_int(BinaryOp::And, value, sign - 1);
        sides.pop();
    }
    let mut found = None;
    for (side, wanted) in sides {
        let mut first = 0;
        for run in wanted.chunk_by(|a, b| a == b) {
            let (start, end) = (starts[first], starts[first + run.len()]);
            first += run.len();
            if run[0] {
                let offset = b.binary_int(BinaryOp::Sub, value, side + start);
                let inside = b.icmp_int(IntPredicate::Ult, offset, end - start);
                found = Some(found.map_or(inside, |other| b.binary(BinaryOp::Or, other, inside)));
            }
        }
    }
    Some(found.unwrap_or_else(|| b.null(b.bools_like(x))))
}
