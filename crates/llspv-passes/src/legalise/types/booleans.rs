//! Rewrites arithmetic, ordered comparisons, casts and switches on `i1`. SPIR-V's booleans are not numbers, and
//! have only logical operations. As an integer, true is 1 unsigned and -1 signed.
//!
//! ```text
//! %s = add i1 %a, %b         %s = xor i1 %a, %b
//! %x = sext i1 %s to i32     %x = select %s, i32 -1, i32 0
//! ```

use llspv_ir::{
    BinaryOp, Builder, CastOp, Edit, FloatPredicate, Inst, IntPredicate, Op, Result, Type, Value,
};

use crate::legalise::context::Context;

pub fn lower(_: Context, b: &mut Builder, inst: Inst) -> Result<Edit> {
    use BinaryOp::{Add, And, Mul, SRem, Sub, URem, Xor};
    let (ty, mut operands) = (b.body[inst].ty, b.operands(inst));
    Ok(Edit::Replace(match b.body[inst].op {
        Op::Binary(Add | Sub) => b.binary(Xor, operands[0], operands[1]),
        Op::Binary(Mul) => b.binary(And, operands[0], operands[1]),
        // The only divisor is true, and the only amount to shift by is zero.
        Op::Binary(URem | SRem) => b.null(ty),
        Op::Binary(_) => operands[0],
        Op::ICmp(predicate) => compare(b, predicate, operands[0], operands[1]),
        Op::Cast(op) => cast(b, op, operands[0], ty),
        // A switch: its condition and the value of each case are extended.
        _ => {
            for operand in operands.iter_mut().step_by(2) {
                *operand = cast(b, CastOp::ZExt, *operand, Type::I32);
            }
            b.body.set_operands(inst, &operands);
            return Ok(Edit::Keep);
        }
    }))
}

fn compare(b: &mut Builder, predicate: IntPredicate, left: Value, right: Value) -> Value {
    use IntPredicate::{Sge, Sgt, Slt, Ugt, Ule, Ult};
    let left_is_negated = matches!(predicate, Ult | Ule | Sgt | Sge);
    let (negated, other) = if left_is_negated { (left, right) } else { (right, left) };
    let negated = b.not(negated);
    let is_strict = matches!(predicate, Ult | Ugt | Slt | Sgt);
    b.binary(if is_strict { BinaryOp::And } else { BinaryOp::Or }, negated, other)
}

fn cast(b: &mut Builder, op: CastOp, value: Value, ty: Type) -> Value {
    let from = b.type_of(value);
    let address = |b: &Builder| b.module.types.shaped_like(ty, b.module.size_type());
    let if_true = match op {
        CastOp::SExt => b.signed(ty, -1),
        CastOp::UiToFp => b.float(ty, 1.0),
        CastOp::SiToFp => b.float(ty, -1.0),
        CastOp::FpToUi => return b.fcmp(FloatPredicate::Oge, value, b.float(from, 1.0)),
        CastOp::FpToSi => return b.fcmp(FloatPredicate::Ole, value, b.float(from, -1.0)),
        CastOp::Trunc => {
            let low = b.binary_int(BinaryOp::And, value, 1);
            return b.icmp_int(IntPredicate::Ne, low, 0);
        }
        CastOp::PtrToInt => {
            let number = b.cast(op, value, address(b));
            return cast(b, CastOp::Trunc, number, ty);
        }
        CastOp::IntToPtr => {
            let number = cast(b, CastOp::ZExt, value, address(b));
            return b.cast(op, number, ty);
        }
        _ => b.int(ty, 1),
    };
    match b.as_int(value) {
        Some(0) => b.null(ty),
        Some(_) => if_true,
        None => b.select(value, if_true, b.null(ty)),
    }
}
