//! Expands division of integers over 64 bits, and their conversion to and from floats, into the shifts, additions
//! and comparisons that [`wide_integers`](super::wide_integers) can split. Each works on the magnitude, and puts
//! the sign back.
//!
//! ```text
//! %q = udiv i128 %x, %y     repeat 128 times:
//!                             shift the top bit of %x into %remainder, and a zero into %q
//!                             if %remainder >= %y { %remainder -= %y;  %q |= 1 }
//! ```

use llspv_grammar::OpenClStd;
use llspv_ir::{
    BinaryOp, Builder, CastOp, Edit, FloatKind, FloatPredicate, Inst, IntPredicate, Op, Result, Type, Value,
};

use super::bitcasts::to_bits;
use crate::control::repeat;
use crate::legalise::context::Context;
use crate::legalise::intrinsics::{count_leading_zeros, fraction_bits};

pub fn lower(_: Context, b: &mut Builder, inst: Inst) -> Result<Edit> {
    let (ty, operands) = (b.body[inst].ty, b.operands(inst));
    Ok(Edit::Replace(match b.body[inst].op {
        Op::Binary(BinaryOp::UDiv) => divide(b, operands[0], operands[1])[0],
        Op::Binary(BinaryOp::URem) => divide(b, operands[0], operands[1])[1],
        Op::Binary(op) => {
            let [(dividend, negative), (divisor, flips)] = [0, 1].map(|index| magnitude(b, operands[index]));
            let [quotient, remainder] = divide(b, dividend, divisor);
            if op == BinaryOp::SDiv {
                let negative = b.binary(BinaryOp::Xor, negative, flips);
                negate_if(b, negative, quotient)
            } else {
                negate_if(b, negative, remainder)
            }
        }
        Op::Cast(CastOp::UiToFp) => to_float(b, operands[0], ty),
        Op::Cast(CastOp::SiToFp) => {
            let (size, negative) = magnitude(b, operands[0]);
            let size = to_float(b, size, ty);
            let negated = b.push(Op::FNeg, ty, &[size]);
            b.select(negative, negated, size)
        }
        _ => from_float(b, operands[0], ty),
    }))
}

/// The absolute value, and whether `value` is negative.
fn magnitude(b: &mut Builder, value: Value) -> (Value, Value) {
    let negative = b.icmp_int(IntPredicate::Slt, value, 0);
    (negate_if(b, negative, value), negative)
}

fn negate_if(b: &mut Builder, condition: Value, value: Value) -> Value {
    let negated = b.binary(BinaryOp::Sub, b.null(b.type_of(value)), value);
    b.select(condition, negated, value)
}

/// The quotient and remainder, by long division. The quotient's bits come in as the dividend's go out.
fn divide(b: &mut Builder, dividend: Value, divisor: Value) -> [Value; 2] {
    use BinaryOp::{LShr, Or, Shl, Sub};
    let ty = b.type_of(dividend);
    let bits = b.module.bits_of(ty);
    let start = [dividend, b.null(ty), b.int(Type::I32, bits)];
    let [quotient, remainder, _] = repeat(b, start, |b, [quotient, remainder, steps]| {
        let (next_bit, doubled) = (b.binary_int(LShr, quotient, bits - 1), b.binary_int(Shl, remainder, 1));
        let trial = b.binary(Or, doubled, next_bit);
        let (fits, reduced) = (b.icmp(IntPredicate::Uge, trial, divisor), b.binary(Sub, trial, divisor));
        let (digit, moved) = (b.cast(CastOp::ZExt, fits, ty), b.binary_int(Shl, quotient, 1));
        let next = [b.binary(Or, moved, digit), b.select(fits, reduced, trial), b.binary_int(Sub, steps, 1)];
        (next, b.icmp_int(IntPredicate::Ne, next[2], 0))
    });
    [quotient, remainder]
}

/// Converts the top 64 bits, with the lowest set if any below them is, so that they round as the whole does.
fn to_float(b: &mut Builder, value: Value, ty: Type) -> Value {
    let (wide, zeros) = (b.type_of(value), count_leading_zeros(b, value));
    let zeros = b.zext_or_trunc(zeros, Type::I32);
    let dropped =
        b.opencl(OpenClStd::USubSat, Type::I32, &[b.int(Type::I32, b.module.bits_of(wide) - 64), zeros]);
    let amount = b.zext_or_trunc(dropped, wide);
    let top = b.binary(BinaryOp::LShr, value, amount);
    let kept = b.binary(BinaryOp::Shl, top, amount);
    let inexact = b.icmp(IntPredicate::Ne, kept, value);
    let [top, sticky] = [top, inexact].map(|part| b.zext_or_trunc(part, Type::I64));
    let top = b.binary(BinaryOp::Or, top, sticky);
    let rounded = b.cast(CastOp::UiToFp, top, ty);
    b.opencl(OpenClStd::Ldexp, ty, &[rounded, dropped])
}

/// Shifts the significand into place.
fn from_float(b: &mut Builder, value: Value, ty: Type) -> Value {
    use BinaryOp::{And, LShr, Or, Shl, Sub};
    let float = b.type_of(value);
    let fraction = u64::from(fraction_bits(b.module.types.float_kind(float).unwrap_or(FloatKind::Double)));
    let exponent_mask =
        u64::MAX.unbounded_shr(65u64.saturating_add(fraction).saturating_sub(b.module.bits_of(float)) as u32);
    let bits = to_bits(b, value);
    let bits = b.zext_or_trunc(bits, Type::I64);
    let significand = b.binary_int(And, bits, (1 << fraction) - 1);
    let significand = b.binary_int(Or, significand, 1 << fraction);
    let exponent = b.binary_int(LShr, bits, fraction);
    let exponent = b.binary_int(And, exponent, exponent_mask);
    // The biased exponent at which the significand, read as an integer, needs no shift.
    let level = b.int(Type::I64, exponent_mask / 2 + fraction);
    let down = b.opencl(OpenClStd::USubSat, Type::I64, &[level, exponent]);
    let down = b.opencl(OpenClStd::UMin, Type::I64, &[down, b.int(Type::I64, 63)]);
    let up = b.opencl(OpenClStd::UMax, Type::I64, &[exponent, level]);
    let up = b.binary(Sub, up, level);
    let whole = b.binary(LShr, significand, down);
    let [whole, up] = [whole, up].map(|part| b.zext_or_trunc(part, ty));
    let size = b.binary(Shl, whole, up);
    let negative = b.fcmp(FloatPredicate::Olt, value, b.null(float));
    negate_if(b, negative, size)
}
