//! Computes the rounding mode that decorates a sum, a product, a quotient or a root. OpenCL C has modes on
//! conversions alone, and LLVM's constrained intrinsics only promise a mode without setting it.
//!
//! The result is rounded to nearest, the sign of its error is found exactly, and the result steps to its
//! neighbour if it lies on the wrong side:
//!
//! ```text
//! %q = fdiv %a, %b  ; RTZ       %n = fdiv %a, %b
//!                               %too_large = fma(-|%n|, |%b|, |%a|) < 0
//!                               %q = bitcast ((bitcast %n) - zext %too_large)
//! ```

use llspv_grammar::{Class, FpRoundingMode, OpenClStd};
use llspv_ir::{
    BinaryOp, Body, Builder, CastOp, Edit, Error, FloatPredicate, Inst, IntPredicate, Intrinsic, Op, Remedy,
    Result, Value,
};

use crate::builtins::Modifiers;

/// The rounding mode of an instruction, if no builtin can state it.
pub(super) fn mode_of(body: &Body, inst: Inst) -> Option<FpRoundingMode> {
    let is_conversion = matches!(body[inst].op, Op::Spirv(opcode) if opcode.class() == Class::Conversion);
    Modifiers::of(body, inst).rounding.filter(|_| !is_conversion && body[inst].ty.has_floats())
}

pub(super) fn compute(b: &mut Builder, inst: Inst) -> Result<Edit> {
    let Some(mode) = mode_of(b.body, inst) else { return Ok(Edit::Keep) };
    let (op, ty, operands) = (b.body[inst].op, b.body[inst].ty, b.operands(inst));
    Ok(Edit::Replace(match (op, &operands[..]) {
        // OpenCL's `sqrt` may be off by some units in the last place, and LLVM's may not.
        (Op::OpenCl(OpenClStd::Sqrt), &[square]) if b.type_of(square) == ty => {
            let root = b.intrinsic(Intrinsic::Sqrt, ty, &[square]);
            if mode == FpRoundingMode::Rte {
                return Ok(Edit::Replace(root));
            }
            let error = compare_product(b, [root, root], square).reversed();
            step(b, root, error, mode)
        }
        _ if mode == FpRoundingMode::Rte => return Ok(Edit::Keep),
        (Op::Binary(BinaryOp::FRem) | Op::FNeg, _) => return Ok(Edit::Keep),
        (Op::Binary(BinaryOp::FAdd), &[left, right]) => sum(b, [left, right], mode),
        (Op::Binary(BinaryOp::FSub), &[left, right]) => {
            let right = negate(b, right);
            sum(b, [left, right], mode)
        }
        (Op::Binary(BinaryOp::FMul), &[left, right]) => {
            let product = b.binary(BinaryOp::FMul, left, right);
            let error = compare_product(b, [left, right], product);
            step(b, product, error, mode)
        }
        (Op::Binary(BinaryOp::FDiv), &[dividend, divisor]) => {
            let quotient = b.binary(BinaryOp::FDiv, dividend, divisor);
            let error = compare_product(b, [quotient, divisor], dividend).reversed();
            step(b, quotient, error, mode)
        }
        _ => {
            let message = format!("OpenCL C has no `{}` with the rounding mode {mode}", op.name());
            return Err(Error::unsupported(message).with_remedy(Remedy::SpirvFriendlyEnvironment));
        }
    }))
}

/// How an exact magnitude compares with a rounded one. Neither holds if they are equal, or if either is NaN.
struct Comparison {
    is_greater: Value,
    is_less: Value,
}

impl Comparison {
    fn reversed(self) -> Self {
        Self { is_greater: self.is_less, is_less: self.is_greater }
    }
}

fn negate(b: &mut Builder, value: Value) -> Value {
    b.push(Op::FNeg, b.type_of(value), &[value])
}

fn magnitude(b: &mut Builder, value: Value) -> Value {
    b.intrinsic(Intrinsic::FAbs, b.type_of(value), &[value])
}

fn bits(b: &mut Builder, value: Value) -> Value {
    b.bitcast(value, b.module.bits_type(b.type_of(value)))
}

fn has_sign_bit(b: &mut Builder, value: Value) -> Value {
    let bits = bits(b, value);
    b.icmp_int(IntPredicate::Slt, bits, 0)
}

/// Compares the exact magnitude of a product with that of `other`. A difference too small for the type keeps its
/// sign as it rounds to zero, and an exact zero is positive. So each direction has its own subtraction.
fn compare_product(b: &mut Builder, factors: [Value; 2], other: Value) -> Comparison {
    let [left, right, other] = [factors[0], factors[1], other].map(|value| magnitude(b, value));
    let [minus_left, minus_other] = [left, other].map(|value| negate(b, value));
    let [is_greater, is_less] = [[minus_left, right, other], [left, right, minus_other]].map(|terms| {
        let difference = b.intrinsic(Intrinsic::Fma, b.type_of(other), &terms);
        let is_number = b.fcmp(FloatPredicate::Ord, difference, difference);
        let is_negative = has_sign_bit(b, difference);
        b.binary(BinaryOp::And, is_number, is_negative)
    });
    Comparison { is_greater, is_less }
}

/// Finds the error by Dekker's Fast2Sum, which is exact for subnormal numbers too.
fn sum(b: &mut Builder, terms: [Value; 2], mode: FpRoundingMode) -> Value {
    // `x - x` is -0 when rounding downwards, and +0 in every other mode.
    if mode == FpRoundingMode::Rtn {
        let negated = terms.map(|term| negate(b, term));
        let sum = sum(b, negated, FpRoundingMode::Rtp);
        return negate(b, sum);
    }
    let [left, right] = terms;
    let sum = b.binary(BinaryOp::FAdd, left, right);
    let [left_size, right_size] = terms.map(|term| magnitude(b, term));
    let is_left_larger = b.fcmp(FloatPredicate::Oge, left_size, right_size);
    let (larger, smaller) = (b.select(is_left_larger, left, right), b.select(is_left_larger, right, left));
    let absorbed = b.binary(BinaryOp::FSub, sum, larger);
    let is_above = b.fcmp(FloatPredicate::Ogt, smaller, absorbed);
    let is_below = b.fcmp(FloatPredicate::Olt, smaller, absorbed);
    let is_negative = has_sign_bit(b, sum);
    let error = Comparison {
        is_greater: b.select(is_negative, is_below, is_above),
        is_less: b.select(is_negative, is_above, is_below),
    };
    step(b, sum, error, mode)
}

/// Floats of one sign are in the order of their bits, from zero to infinity.
fn step(b: &mut Builder, nearest: Value, error: Comparison, mode: FpRoundingMode) -> Value {
    let is_negative = has_sign_bit(b, nearest);
    let rounds_outwards = match mode {
        FpRoundingMode::Rtn => is_negative,
        FpRoundingMode::Rtp => b.not(is_negative),
        FpRoundingMode::Rtz | FpRoundingMode::Rte => b.null(b.type_of(is_negative)),
    };
    let bits = bits(b, nearest);
    let outwards = b.cast(CastOp::ZExt, error.is_greater, b.type_of(bits));
    let inwards = b.cast(CastOp::SExt, error.is_less, b.type_of(bits));
    let change = b.select(rounds_outwards, outwards, inwards);
    let stepped = b.binary(BinaryOp::Add, bits, change);
    b.bitcast(stepped, b.type_of(nearest))
}
