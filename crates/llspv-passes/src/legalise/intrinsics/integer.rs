//! Integer intrinsics: extremes, comparisons, and arithmetic that overflows, saturates or has a fixed point.
//!
//! ```text
//! { %s, %o } = llvm.uadd.with.overflow %x, %y     %s = add %x, %y
//!                                                 %o = icmp ult %s, %x
//! ```

use llspv_grammar::OpenClStd;
use llspv_ir::{BinaryOp, Builder, CastOp, IntPredicate, Intrinsic, Type, Value};

use super::{is_native, width, with_width};

#[derive(Clone, Copy, PartialEq)]
pub enum Sign {
    Signed,
    Unsigned,
}

impl Sign {
    fn pick<T>(self, signed: T, unsigned: T) -> T {
        if self == Self::Signed { signed } else { unsigned }
    }

    fn extend(self, b: &mut Builder, value: Value, ty: Type) -> Value {
        b.cast(self.pick(CastOp::SExt, CastOp::ZExt), value, ty)
    }

    fn shift_right(self) -> BinaryOp {
        self.pick(BinaryOp::AShr, BinaryOp::LShr)
    }

    /// The least and the greatest value of `ty`.
    pub fn range(self, b: &Builder, ty: Type) -> [Value; 2] {
        let top = b.module.types.int_bits(ty).unwrap_or(1) as usize - 1;
        let mut words = vec![0u64; top / 64 + 1];
        words[top / 64] = u64::from(self == Self::Signed) << (top % 64);
        let inverse: Vec<u64> = words.iter().map(|word| !word).collect();
        [words, inverse].map(|words| b.module.with_bits(ty, &words, false).into())
    }
}

pub fn lower(b: &mut Builder, intrinsic: Intrinsic, ty: Type, operands: &[Value]) -> Option<Value> {
    use BinaryOp::{Add, Mul, Sub};
    use Intrinsic::*;
    use Sign::{Signed, Unsigned};
    let &[x, y, ..] = operands else { return None };
    if let Some(instruction) = opencl_equivalent(intrinsic).filter(|_| is_native(b, ty)) {
        return Some(b.opencl(instruction, ty, &operands[..if intrinsic == Abs { 1 } else { 2 }]));
    }
    let sign = if intrinsic.name().starts_with('u') { Unsigned } else { Signed };
    let pair = |b: &mut Builder, op| {
        let parts = checked(b, op, sign, x, y);
        b.compose(ty, &parts)
    };
    let scale =
        operands.get(2).and_then(|&scale| b.module.as_splat_int(scale)).filter(|&scale| scale <= width(b, x));
    Some(match intrinsic {
        Abs => {
            let negated = b.binary(Sub, b.null(ty), x);
            b.keep_if(IntPredicate::Sgt, x, negated)
        }
        SMax | UMax => b.keep_if(sign.pick(IntPredicate::Sgt, IntPredicate::Ugt), x, y),
        SMin | UMin => b.keep_if(sign.pick(IntPredicate::Slt, IntPredicate::Ult), x, y),
        SCmp | UCmp => three_way(b, sign, x, y, ty),
        SAddWithOverflow | UAddWithOverflow => pair(b, Add),
        SSubWithOverflow | USubWithOverflow => pair(b, Sub),
        SMulWithOverflow | UMulWithOverflow => pair(b, Mul),
        SAddSat | UAddSat => saturating(b, Add, sign, x, y),
        SSubSat | USubSat => saturating(b, Sub, sign, x, y),
        SShlSat | UShlSat => saturating(b, BinaryOp::Shl, sign, x, y),
        SMulFix | UMulFix | SMulFixSat | UMulFixSat | SDivFix | UDivFix | SDivFixSat | UDivFixSat => {
            let exact = if matches!(intrinsic, SMulFix | UMulFix | SMulFixSat | UMulFixSat) {
                let product = full_product(b, sign, x, y);
                b.binary_int(sign.shift_right(), product, scale?)
            } else {
                fixed_quotient(b, sign, x, y, scale?)
            };
            let saturates = matches!(intrinsic, SMulFixSat | UMulFixSat | SDivFixSat | UDivFixSat);
            let value = if saturates { clamp_to(b, sign, exact, ty) } else { exact };
            b.cast(CastOp::Trunc, value, ty)
        }
        _ => return None,
    })
}

fn opencl_equivalent(intrinsic: Intrinsic) -> Option<OpenClStd> {
    Some(match intrinsic {
        Intrinsic::Abs => OpenClStd::SAbs,
        Intrinsic::SMax => OpenClStd::SMax,
        Intrinsic::SMin => OpenClStd::SMin,
        Intrinsic::UMax => OpenClStd::UMax,
        Intrinsic::UMin => OpenClStd::UMin,
        Intrinsic::SAddSat => OpenClStd::SAddSat,
        Intrinsic::UAddSat => OpenClStd::UAddSat,
        Intrinsic::SSubSat => OpenClStd::SSubSat,
        Intrinsic::USubSat => OpenClStd::USubSat,
        _ => return None,
    })
}

/// `value`, brought into the range of the narrower type `ty`.
pub fn clamp_to(b: &mut Builder, sign: Sign, value: Value, ty: Type) -> Value {
    let wide = b.type_of(value);
    let [least, greatest] = sign.range(b, ty).map(|bound| sign.extend(b, bound, wide));
    let value = b.keep_if(sign.pick(IntPredicate::Slt, IntPredicate::Ult), value, greatest);
    if sign == Sign::Signed { b.keep_if(IntPredicate::Sgt, value, least) } else { value }
}

fn three_way(b: &mut Builder, sign: Sign, x: Value, y: Value, ty: Type) -> Value {
    let less = b.icmp(sign.pick(IntPredicate::Slt, IntPredicate::Ult), x, y);
    let differ = b.icmp(IntPredicate::Ne, x, y);
    let otherwise = b.select(differ, b.int(ty, 1), b.null(ty));
    b.select(less, b.signed(ty, -1), otherwise)
}

/// The wrapped result of an addition, subtraction, multiplication or left shift, and whether it wrapped.
fn checked(b: &mut Builder, op: BinaryOp, sign: Sign, x: Value, y: Value) -> [Value; 2] {
    use IntPredicate::{Ne, Slt, Ult};
    let result = b.binary(op, x, y);
    let overflowed = match (op, sign) {
        (BinaryOp::Add, Sign::Unsigned) => b.icmp(Ult, result, x),
        (BinaryOp::Sub, Sign::Unsigned) => b.icmp(Ult, x, y),
        // The result is below `x` just when it should be, unless it wrapped.
        (BinaryOp::Add | BinaryOp::Sub, Sign::Signed) => {
            let should_fall = b.icmp_int(if op == BinaryOp::Add { Slt } else { IntPredicate::Sgt }, y, 0);
            let fell = b.icmp(Slt, result, x);
            b.binary(BinaryOp::Xor, should_fall, fell)
        }
        (BinaryOp::Shl, _) => {
            let restored = b.binary(sign.shift_right(), result, y);
            b.icmp(Ne, restored, x)
        }
        _ => {
            let high = high_product(b, sign, x, y);
            let unwrapped = match sign {
                Sign::Signed => b.binary_int(BinaryOp::AShr, result, width(b, x) - 1),
                Sign::Unsigned => b.null(b.type_of(x)),
            };
            b.icmp(Ne, high, unwrapped)
        }
    };
    [result, overflowed]
}

fn saturating(b: &mut Builder, op: BinaryOp, sign: Sign, x: Value, y: Value) -> Value {
    let [result, overflowed] = checked(b, op, sign, x, y);
    let [least, greatest] = sign.range(b, b.type_of(x));
    let limit = match (sign, op) {
        (Sign::Unsigned, BinaryOp::Sub) => least,
        (Sign::Unsigned, _) => greatest,
        (Sign::Signed, _) => {
            let negative = b.icmp_int(IntPredicate::Slt, x, 0);
            b.select(negative, least, greatest)
        }
    };
    b.select(overflowed, limit, result)
}

fn full_product(b: &mut Builder, sign: Sign, x: Value, y: Value) -> Value {
    let double = with_width(b, b.type_of(x), 2 * width(b, x));
    let [x, y] = [x, y].map(|factor| sign.extend(b, factor, double));
    b.binary(BinaryOp::Mul, x, y)
}

fn high_product(b: &mut Builder, sign: Sign, x: Value, y: Value) -> Value {
    let ty = b.type_of(x);
    if is_native(b, ty) {
        return b.opencl(sign.pick(OpenClStd::SMulHi, OpenClStd::UMulHi), ty, &[x, y]);
    }
    let product = full_product(b, sign, x, y);
    let high = b.binary_int(BinaryOp::LShr, product, width(b, x));
    b.cast(CastOp::Trunc, high, ty)
}

/// The quotient at twice the width. LLVM leaves its rounding open; its own back ends round down.
fn fixed_quotient(b: &mut Builder, sign: Sign, x: Value, y: Value, scale: u64) -> Value {
    let double = with_width(b, b.type_of(x), 2 * width(b, x));
    let [x, y] = [x, y].map(|operand| sign.extend(b, operand, double));
    let x = b.binary_int(BinaryOp::Shl, x, scale);
    let quotient = b.binary(sign.pick(BinaryOp::SDiv, BinaryOp::UDiv), x, y);
    if sign == Sign::Unsigned {
        return quotient;
    }
    let (restored, signs) = (b.binary(BinaryOp::Mul, quotient, y), b.binary(BinaryOp::Xor, x, y));
    let (inexact, negative) =
        (b.icmp(IntPredicate::Ne, restored, x), b.icmp_int(IntPredicate::Slt, signs, 0));
    let rounded_up = b.binary(BinaryOp::And, inexact, negative);
    let excess = b.cast(CastOp::ZExt, rounded_up, double);
    b.binary(BinaryOp::Sub, quotient, excess)
}
