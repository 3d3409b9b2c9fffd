//! Splits an integer of more than 64 bits into *limbs* of 64, the lowest first. No limb is ever shifted by 64,
//! which would be undefined.
//!
//! ```text
//! %s = add i128 %a, %b     %s.0 = add i64 %a.0, %b.0
//!                          %carry = zext (icmp ult %s.0, %b.0)
//!                          %s.1 = add i64 (add %a.1, %b.1), %carry
//! ```

use llspv_grammar::OpenClStd;
use llspv_ir::{BinaryOp, Builder, CastOp, Const, Inst, IntPredicate, Op, Remedy, Type, Value};

use super::odd_integers::{Promoted, words_of};
use super::split::{Parts, Scheme};
use crate::legalise::context::{Context, in_place_of};
use crate::legalise::legal::Needs;

pub struct Limbs;

impl Scheme for Limbs {
    const NEED: Needs = Needs::WIDE_INTEGERS;
    const WHAT: &str = "a number of more than 64 bits";
    const REMEDIES: &[Remedy] = Promoted::REMEDIES;

    fn split_constant(cx: Context, constant: Const) -> Option<Vec<Value>> {
        let count = cx.module.types.int_bits(cx.module.constant(constant).ty)? as usize / 64;
        let words = words_of(cx.module, constant)?.iter().copied().chain(std::iter::repeat(0));
        Some(words.take(count).map(|word| cx.module.int(Type::I64, word).into()).collect())
    }

    fn lower(parts: &mut Parts, b: &mut Builder, inst: Inst) -> Option<Vec<Value>> {
        use BinaryOp::{AShr, Add, LShr, Mul, Shl, Sub};
        let (op, ty) = (b.body[inst].op, b.body[inst].ty);
        let operands: Vec<Vec<Value>> =
            b.operands(inst).into_iter().map(|operand| parts.take(b, operand)).collect::<Option<_>>()?;
        Some(match (op, &operands[..]) {
            (Op::Binary(op @ (Add | Sub)), [left, right]) => add_or_subtract(b, op, left, right),
            (Op::Binary(Mul), [left, right]) => multiply(b, left, right),
            (Op::Binary(op @ (Shl | LShr | AShr)), [value, amount]) => shift(b, op, value, amount[0]),
            (Op::Binary(op), [left, right]) => {
                left.iter().zip(right).map(|(&l, &r)| fold(b, op, l, r)).collect()
            }
            (Op::ICmp(predicate), [left, right]) => vec![compare(b, predicate, left, right)],
            (Op::Cast(op), [value]) => {
                let count =
                    b.module.types.int_bits(ty).filter(|_| parts.splits(ty)).map(|bits| bits as usize / 64);
                cast(b, op, value, ty, count)?
            }
            (Op::Switch, [value, _, cases @ ..]) => vec![switch_on_case_number(b, inst, value, cases)],
            _ => return None,
        })
    }
}

/// One operation on limbs, folded if a constant operand decides it. Most wide values are extended from narrow ones.
fn fold(b: &mut Builder, op: BinaryOp, left: Value, right: Value) -> Value {
    use BinaryOp::{Add, And, Mul, Or, Sub, Xor};
    match (op, b.as_int(left), b.as_int(right)) {
        (And | Mul, _, Some(0)) | (Add | Or | Xor, Some(0), _) | (And, Some(u64::MAX), _) => right,
        (_, _, Some(0)) | (And, _, Some(u64::MAX)) => left,
        (_, Some(0), _) if op != Sub => left,
        _ => b.binary(op, left, right),
    }
}

/// Adds or subtracts two limbs. Gives the result, and the carry or borrow as a limb.
fn with_carry(b: &mut Builder, op: BinaryOp, left: Value, right: Value) -> (Value, Value) {
    let result = fold(b, op, left, right);
    if b.as_int(right) == Some(0) || (op == BinaryOp::Add && b.as_int(left) == Some(0)) {
        return (result, b.null(Type::I64));
    }
    let carried = b.icmp(IntPredicate::Ult, if op == BinaryOp::Add { result } else { left }, right);
    (result, b.cast(CastOp::ZExt, carried, Type::I64))
}

fn add_or_subtract(b: &mut Builder, op: BinaryOp, left: &[Value], right: &[Value]) -> Vec<Value> {
    let mut carry = b.null(Type::I64);
    let limb = |(&left, &right)| {
        let (partial, first) = with_carry(b, op, left, right);
        let (limb, second) = with_carry(b, op, partial, carry);
        carry = fold(b, BinaryOp::Or, first, second);
        limb
    };
    left.iter().zip(right).map(limb).collect()
}

/// Long multiplication. A product of two limbs plus two more still fits in two.
fn multiply(b: &mut Builder, left: &[Value], right: &[Value]) -> Vec<Value> {
    let zero = b.null(Type::I64);
    let mut product = vec![zero; left.len()];
    for (row, &factor) in left.iter().enumerate().filter(|&(_, &factor)| factor != zero) {
        let mut carry = zero;
        for (place, &other) in (row..left.len()).zip(right) {
            let low = fold(b, BinaryOp::Mul, factor, other);
            let needs_high = other != zero && place + 1 < left.len();
            let high =
                if needs_high { b.opencl(OpenClStd::UMulHi, Type::I64, &[factor, other]) } else { zero };
            let (sum, first) = with_carry(b, BinaryOp::Add, product[place], low);
            let (sum, second) = with_carry(b, BinaryOp::Add, sum, carry);
            product[place] = sum;
            carry = [first, second].into_iter().fold(high, |sum, carry| fold(b, BinaryOp::Add, sum, carry));
        }
    }
    product
}

/// Moves whole limbs, then the bits within them. A left shift uses the same code, on the limbs in reverse order.
fn shift(b: &mut Builder, op: BinaryOp, value: &[Value], amount: Value) -> Vec<Value> {
    use BinaryOp::{AShr, And, LShr, Or, Shl, Xor};
    let (mut limbs, count) = (value.to_vec(), value.len());
    let fill = if op == AShr { b.binary_int(AShr, value[count - 1], 63) } else { b.null(Type::I64) };
    let (away, towards) = if op == Shl { (Shl, LShr) } else { (LShr, Shl) };
    if op == Shl {
        limbs.reverse();
    }
    let at = |limbs: &[Value], index: usize| limbs.get(index).copied().unwrap_or(fill);
    let mut shifted: Vec<Value> = if let Some(known) = b.as_int(amount) {
        let (whole, bits) = ((known / 64).min(count as u64) as usize, known % 64);
        let limb = |index| {
            let own = fold(b, away, at(&limbs, index), b.int(Type::I64, bits));
            if bits == 0 {
                return own;
            }
            let borrowed = fold(b, towards, at(&limbs, index + 1), b.int(Type::I64, 64 - bits));
            fold(b, Or, own, borrowed)
        };
        (whole..whole + count).map(limb).collect()
    } else {
        for step in (0..).map(|power| 1usize << power).take_while(|&step| step < count) {
            let bit = b.binary_int(And, amount, 64 * step as u64);
            let moves = b.icmp_int(IntPredicate::Ne, bit, 0);
            limbs = (0..count).map(|index| b.select(moves, at(&limbs, index + step), limbs[index])).collect();
        }
        let bits = b.binary_int(And, amount, 63);
        let rest = b.binary_int(Xor, bits, 63);
        let limb = |index| {
            let own = fold(b, away, limbs[index], bits);
            let borrowed = fold(b, towards, at(&limbs, index + 1), b.int(Type::I64, 1));
            let borrowed = fold(b, towards, borrowed, rest);
            fold(b, Or, own, borrowed)
        };
        (0..count).map(limb).collect()
    };
    if op == Shl {
        shifted.reverse();
    }
    shifted
}

/// The highest limbs that differ decide. Only the top one has a sign.
fn compare(b: &mut Builder, predicate: IntPredicate, left: &[Value], right: &[Value]) -> Value {
    use IntPredicate::{Eq, Ne, Sge, Sgt, Sle, Slt, Uge, Ugt, Ule, Ult};
    let unsigned = match predicate {
        Sgt => Ugt,
        Sge => Uge,
        Slt => Ult,
        Sle => Ule,
        other => other,
    };
    let lowest = b.icmp(unsigned, left[0], right[0]);
    (1..left.len()).fold(lowest, |below, index| {
        let here =
            b.icmp(if index + 1 == left.len() { predicate } else { unsigned }, left[index], right[index]);
        match predicate {
            Eq => b.binary(BinaryOp::And, below, here),
            Ne => b.binary(BinaryOp::Or, below, here),
            _ => {
                let tied = b.icmp(Eq, left[index], right[index]);
                b.select(tied, below, here)
            }
        }
    })
}

/// A cast to `ty`, which has `count` limbs unless it is legal.
fn cast(b: &mut Builder, op: CastOp, value: &[Value], ty: Type, count: Option<usize>) -> Option<Vec<Value>> {
    use CastOp::{IntToPtr, PtrToInt, SExt, Trunc, ZExt};
    if !matches!(op, Trunc | ZExt | SExt | PtrToInt | IntToPtr) {
        return None;
    }
    let Some(count) = count else { return Some(vec![b.cast(op, value[0], ty)]) };
    let mut limbs: Vec<Value> = value.iter().map(|&limb| b.cast(op, limb, Type::I64)).collect();
    let fill = if op == SExt { b.binary_int(BinaryOp::AShr, *limbs.last()?, 63) } else { b.null(Type::I64) };
    limbs.resize(count, fill);
    Some(limbs)
}

/// Switches on the number of the matching case instead, which leaves the edges as they are.
fn switch_on_case_number(b: &mut Builder, switch: Inst, value: &[Value], cases: &[Vec<Value>]) -> Value {
    let mut operands = b.operands(switch);
    operands[0] = b.i32(0);
    for (number, case) in (1..).zip(cases.iter().step_by(2)) {
        let matches = compare(b, IntPredicate::Eq, value, case);
        operands[0] = b.select(matches, b.i32(number), operands[0]);
        operands[2 * number as usize] = b.i32(number);
    }
    in_place_of(b, switch, Op::Switch, Type::VOID, &operands)
}
