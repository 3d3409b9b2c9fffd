//! Intrinsics that name a rounding mode. The mode is stated where SPIR-V can state it, computed with
//! [integers](super::soft_float) where the result is exactly defined, and otherwise refused.
//!
//! ```text
//! constrained.fadd(%x, %y, "round.tonearest")    =>    fadd %x, %y
//! constrained.rint(%x, "round.upward")           =>    ceil %x
//! constrained.sitofp(%n, "round.upward")         =>    OpConvertSToF %n, with FPRoundingMode RTP
//! ```
//!
//! A kernel cannot see exceptions or change its mode, so `fpexcept.*` asks for nothing, and `round.dynamic`
//! is the device's own arithmetic.

use llspv_grammar::{Decoration, Extension, FpRoundingMode, Opcode};
use llspv_ir::{
    BinaryOp, Builder, CastOp, Decorated, Error, FloatKind, FloatPredicate, IntPredicate, Intrinsic, Op,
    Operands, Result, Type, Value,
};

use super::soft_float::{Encoded, Format, Rounding};
use super::{Call, plain_operation, soft_float};
use crate::legalise::context::{Context, in_place_of};
use crate::legalise::types::bitcasts::to_bits;
use crate::legalise::types::vectors::{from_lanes, lanes_of};

pub(super) fn named_mode(call: &Call) -> Option<Rounding> {
    call.words.iter().find_map(|word| match *word {
        b"round.tonearest" => Some(Rounding::NearestEven),
        b"round.tonearestaway" => Some(Rounding::NearestAway),
        b"round.towardzero" => Some(Rounding::TowardZero),
        b"round.upward" => Some(Rounding::Upward),
        b"round.downward" => Some(Rounding::Downward),
        _ => None,
    })
}

pub(super) fn format_of(b: &Builder, ty: Type) -> Option<Format> {
    match b.module.types.float_kind(ty)? {
        FloatKind::Half => Some(Format::ieee(5, 10)),
        FloatKind::BFloat => Some(Format::ieee(8, 7)),
        FloatKind::Float => Some(Format::ieee(8, 23)),
        FloatKind::Double => Some(Format::ieee(11, 52)),
        FloatKind::X87 | FloatKind::Quad | FloatKind::DoubleDouble => None,
    }
}

pub(super) fn constrained(cx: Context, b: &mut Builder, call: &Call, name: &str) -> Result<Option<Value>> {
    let predicate = || FloatPredicate::from_keyword(call.words.first()?).map(Op::FCmp);
    let Some(op) = (if matches!(name, "fcmp" | "fcmps") { predicate() } else { plain_operation(name) })
    else {
        return Ok(None);
    };
    let plain = |b: &mut Builder, op| in_place_of(b, call.inst, op, call.ty, &call.values);
    let Some(mode) = named_mode(call) else { return Ok(Some(plain(b, op))) };
    let unplaced = b.body.add_inst(op, call.ty, &call.values);
    llspv_ir::verify_operations(cx.module, cx.result, b.body, [unplaced].into_iter())?;

    if let Some((op, mode)) = stated_in_spirv(cx, b, call, op, mode) {
        b.body.decorate(call.inst, Decorated::new(Decoration::FPRoundingMode, &[mode as u32]));
        return Ok(Some(plain(b, op)));
    }
    let to_integer = Op::Intrinsic(match mode {
        Rounding::NearestEven => Intrinsic::RoundEven,
        Rounding::NearestAway => Intrinsic::Round,
        Rounding::TowardZero => Intrinsic::Trunc,
        Rounding::Upward => Intrinsic::Ceil,
        Rounding::Downward => Intrinsic::Floor,
    });
    Ok(Some(match op {
        // A remainder is exact.
        Op::Binary(BinaryOp::FRem) => plain(b, op),
        Op::Intrinsic(Intrinsic::Rint | Intrinsic::NearbyInt) => {
            // Rusticl loses the sign of a `double` that becomes zero.
            let whole = plain(b, to_integer);
            b.intrinsic(Intrinsic::CopySign, call.ty, &[whole, call.values[0]])
        }
        Op::Intrinsic(Intrinsic::LRint | Intrinsic::LlRint) => {
            let whole = b.push(to_integer, b.type_of(call.values[0]), &call.values);
            b.cast(CastOp::FpToSi, whole, call.ty)
        }
        _ if mode == Rounding::NearestEven && device_rounds_well_enough(b, call, op) => plain(b, op),
        _ => {
            cx.afford(cx.module.types.lanes(call.ty).unwrap_or(1) as usize * soft_float::INSTRUCTIONS)?;
            lane_by_lane(b, call.ty, &call.values, |b, ty, operands| exactly(b, op, ty, operands, mode))
                .ok_or_else(|| cannot_round(call.name))?
        }
    }))
}

fn cannot_round(name: &str) -> Error {
    Error::unsupported(format_args!("`{name}` cannot be computed in the rounding mode it names"))
        .with_hint("OpenCL's functions only round to nearest: use `round.tonearest` for this one")
}

/// The operation and its decoration, if SPIR-V has them.
fn stated_in_spirv(
    cx: Context,
    b: &Builder,
    call: &Call,
    op: Op,
    mode: Rounding,
) -> Option<(Op, FpRoundingMode)> {
    let mode = match mode {
        Rounding::NearestEven => FpRoundingMode::Rte,
        Rounding::NearestAway => return None,
        Rounding::TowardZero => FpRoundingMode::Rtz,
        Rounding::Upward => FpRoundingMode::Rtp,
        Rounding::Downward => FpRoundingMode::Rtn,
    };
    let [from, to] = [b.type_of(*call.values.first()?), call.ty].map(|ty| cx.module.types.scalar(ty));
    let from_native = matches!(from, Type::I8 | Type::I16 | Type::I32 | Type::I64);
    let op = match op {
        _ if !matches!(to, Type::FLOAT | Type::DOUBLE) => return None,
        Op::Cast(CastOp::SiToFp) if from_native => Op::Spirv(Opcode::ConvertSToF),
        Op::Cast(CastOp::UiToFp) if from_native => Op::Spirv(Opcode::ConvertUToF),
        // Rusticl narrows a float to the nearest, whatever mode is stated.
        Op::Cast(CastOp::FpTrunc) if mode == FpRoundingMode::Rte => Op::Spirv(Opcode::FConvert),
        Op::Binary(BinaryOp::FDiv) | Op::Intrinsic(Intrinsic::Sqrt)
            if cx.allows(Extension::IntelRoundedDivideSqrt) =>
        {
            op
        }
        _ => return None,
    };
    Some((op, mode))
}

/// OpenCL rounds a division or a root correctly only in `double`. `!fpmath` says that the program knows.
fn device_rounds_well_enough(b: &Builder, call: &Call, op: Op) -> bool {
    !matches!(op, Op::Binary(BinaryOp::FDiv) | Op::Intrinsic(Intrinsic::Sqrt))
        || b.module.types.scalar(call.ty) == Type::DOUBLE
        || b.module.attached(b.body.attachments(call.inst), "fpmath").is_some()
}

/// A float, or each lane of a vector, as one of the narrower type `ty`. `None` if either format is none of OpenCL's.
pub fn narrow(b: &mut Builder, value: Value, ty: Type, mode: FpRoundingMode) -> Option<Value> {
    let mode = match mode {
        FpRoundingMode::Rte => Rounding::NearestEven,
        FpRoundingMode::Rtz => Rounding::TowardZero,
        FpRoundingMode::Rtp => Rounding::Upward,
        FpRoundingMode::Rtn => Rounding::Downward,
    };
    lane_by_lane(b, ty, &[value], |b, ty, lane| exactly(b, Op::Cast(CastOp::FpTrunc), ty, lane, mode))
}

/// Builds a value of type `ty` from what `lane` makes of the scalar type and each lane of the operands.
pub(super) fn lane_by_lane(
    b: &mut Builder,
    ty: Type,
    operands: &[Value],
    lane: impl Fn(&mut Builder, Type, &[Value]) -> Option<Value>,
) -> Option<Value> {
    let types = &b.module.types;
    let sources: Vec<Vec<Value>> = operands.iter().map(|&operand| lanes_of(b, operand)).collect();
    let compute = |index: u32| {
        let operands = sources.iter().map(|lanes| lanes.get(index as usize).copied());
        lane(b, types.scalar(ty), &operands.collect::<Option<Operands>>()?)
    };
    let lanes: Vec<Value> = (0..types.lanes(ty).unwrap_or(1)).map(compute).collect::<Option<_>>()?;
    Some(from_lanes(b, ty, &lanes))
}

pub(super) fn encoding(b: &mut Builder, format: Format, float: Value) -> Encoded {
    let bits = to_bits(b, float);
    format.split(b, bits)
}

pub(super) fn as_float(b: &mut Builder, format: Format, x: Encoded, ty: Type) -> Value {
    let bits = format.join(b, x);
    let bits = b.zext_or_trunc(bits, b.module.bits_type(ty));
    b.bitcast(bits, ty)
}

/// The correctly rounded result of `op` on scalars; `None` if `op` is not defined so exactly.
fn exactly(b: &mut Builder, op: Op, ty: Type, operands: &[Value], mode: Rounding) -> Option<Value> {
    use BinaryOp::{FAdd, FDiv, FMul, FSub};
    let (format, first) = (format_of(b, ty)?, *operands.first()?);
    if let Op::Cast(cast @ (CastOp::SiToFp | CastOp::UiToFp)) = op {
        let number = soft_float::from_integer(b, first, cast == CastOp::SiToFp);
        let rounded = format.pack(b, number, mode);
        return Some(as_float(b, format, rounded, ty));
    }
    let (source_type, source) = (b.type_of(first), format_of(b, b.type_of(first))?);
    let is_narrow = matches!(op, Op::Binary(FAdd | FSub) | Op::Cast(_) | Op::Intrinsic(Intrinsic::Ldexp));
    let working_type = if is_narrow { Type::I64 } else { format.product_type(b) };
    let (mut numbers, mut stand_ins, mut special_cases) = (Vec::new(), Operands::new(), Vec::new());
    for &operand in operands {
        if b.type_of(operand) == source_type {
            let x = encoding(b, source, operand);
            numbers.push(source.unpack(b, x, working_type));
            special_cases.push(source.is_special(b, x));
            let stand_in = source.stand_in(b, x);
            stand_ins.push(as_float(b, source, stand_in, source_type));
        }
    }
    let number = match (op, &numbers[..]) {
        (Op::Binary(FAdd), &[x, y]) => soft_float::sum(b, x, y, mode),
        (Op::Binary(FSub), &[x, y]) => {
            let negated = soft_float::Number { negative: b.not(y.negative), ..y };
            soft_float::sum(b, x, negated, mode)
        }
        (Op::Binary(FMul), &[x, y]) => soft_float::product(b, x, y),
        (Op::Binary(FDiv), &[x, y]) => {
            special_cases.push(b.icmp_int(IntPredicate::Eq, y.significand, 0));
            format.quotient(b, x, y)
        }
        (Op::Intrinsic(Intrinsic::Sqrt), &[x]) => {
            special_cases.push(x.negative);
            format.square_root(b, x)
        }
        (Op::Intrinsic(Intrinsic::Fma | Intrinsic::FMulAdd), &[x, y, z]) => {
            let product = soft_float::product(b, x, y);
            soft_float::sum(b, product, z, mode)
        }
        (Op::Intrinsic(Intrinsic::Ldexp), &[x]) => soft_float::scaled(b, x, operands[1]),
        (Op::Cast(CastOp::FpTrunc), &[x]) => x,
        _ => return None,
    };
    let special_result = match (op, &stand_ins[..]) {
        (Op::Intrinsic(Intrinsic::Ldexp), _) => first,
        (Op::Intrinsic(Intrinsic::Sqrt), &[x]) => {
            let has_no_root = b.fcmp(FloatPredicate::Olt, x, b.null(ty));
            b.select(has_no_root, b.float(ty, f64::NAN), x)
        }
        (_, &[x, y, z]) => {
            let product = b.binary(FMul, x, y);
            b.binary(FAdd, product, z)
        }
        _ => b.push(op, ty, &stand_ins),
    };
    let is_special = special_cases.into_iter().reduce(|any, case| b.binary(BinaryOp::Or, any, case))?;
    let rounded = format.pack(b, number, mode);
    let rounded = as_float(b, format, rounded, ty);
    Some(b.select(is_special, special_result, rounded))
}
