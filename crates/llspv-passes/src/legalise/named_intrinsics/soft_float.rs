//! IEEE 754 arithmetic in any rounding mode, done on integers.
//!
//! A device only rounds to nearest, may flush subnormals, and need not round a division correctly, so nothing
//! here relies on its floats. A number is [unpacked](Format::unpack) to `±significand × 2^exponent`, worked on
//! in an integer wide enough to lose nothing that matters, and [rounded](Format::round) once. Bits that are
//! lost on the way set the lowest bit that is kept (the sticky bit), which is always at least two places below
//! the last place of the result, and so decides a rounding just as they would.

use llspv_ir::BinaryOp::{AShr, Add, And, LShr, Mul, Or, Shl, Sub, UDiv, Xor};
use llspv_ir::IntPredicate::{Eq, Ne, Slt, Uge, Ugt, Ule};
use llspv_ir::{Builder, Intrinsic, Type, Value};

use crate::control::repeat;

/// About how many instructions one operation on scalars takes.
pub const INSTRUCTIONS: usize = 150;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Rounding {
    NearestEven,
    NearestAway,
    TowardZero,
    Upward,
    Downward,
}

/// What a format holds besides finite numbers.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Specials {
    /// Infinities and NaNs, with the greatest exponent.
    Ieee,
    /// A NaN, with the greatest magnitude.
    NanAtTop,
    /// A NaN, in place of negative zero.
    NanAtNegativeZero,
    None,
}

/// A sign bit, an exponent and a fraction.
#[derive(Clone, Copy)]
pub struct Format {
    pub exponent_bits: u64,
    pub fraction_bits: u64,
    pub bias: u64,
    pub specials: Specials,
}

/// A finite number. The significand's top bit is clear.
#[derive(Clone, Copy)]
pub struct Number {
    pub negative: Value,
    /// An `i32`.
    pub exponent: Value,
    pub significand: Value,
}

/// The encoding of a float, in an `i64`, as its sign and the rest.
#[derive(Clone, Copy)]
pub struct Encoded {
    pub negative: Value,
    pub magnitude: Value,
}

impl Format {
    pub fn ieee(exponent_bits: u64, fraction_bits: u64) -> Self {
        Self { exponent_bits, fraction_bits, bias: (1 << (exponent_bits - 1)) - 1, specials: Specials::Ieee }
    }

    pub fn bits(self) -> u64 {
        1 + self.exponent_bits + self.fraction_bits
    }

    fn sign_bit(self) -> u64 {
        1 << (self.bits() - 1)
    }

    /// The magnitude of the greatest finite number. Any infinity comes next, and then any NaNs.
    pub fn greatest(self) -> u64 {
        match self.specials {
            Specials::Ieee => self.sign_bit() - (1 << self.fraction_bits) - 1,
            Specials::NanAtTop => self.sign_bit() - 2,
            Specials::NanAtNegativeZero | Specials::None => self.sign_bit() - 1,
        }
    }

    /// An integer that holds the product of two significands, with room to spare.
    pub fn product_type(self, b: &Builder) -> Type {
        b.module.types.int(if self.bits() <= 32 { 64 } else { 128 })
    }

    pub fn split(self, b: &mut Builder, bits: Value) -> Encoded {
        let bits = b.zext_or_trunc(bits, Type::I64);
        let negative = b.icmp_int(Uge, bits, self.sign_bit());
        Encoded { negative, magnitude: b.binary_int(And, bits, self.sign_bit() - 1) }
    }

    /// The reverse of [`split`](Self::split), still in an `i64`.
    pub fn join(self, b: &mut Builder, x: Encoded) -> Value {
        let sign = b.select(x.negative, b.int(Type::I64, self.sign_bit()), b.null(Type::I64));
        b.binary(Or, sign, x.magnitude)
    }

    /// The number, if `x` is finite, with a significand of type `ty`.
    pub fn unpack(self, b: &mut Builder, x: Encoded, ty: Type) -> Number {
        // A subnormal has the exponent of the least normal number, but no leading one.
        let field = b.binary_int(LShr, x.magnitude, self.fraction_bits);
        let steps = with_int(b, Intrinsic::USubSat, field, 1);
        let counted = b.binary_int(Shl, steps, self.fraction_bits);
        let significand = b.binary(Sub, x.magnitude, counted);
        let steps = b.zext_or_trunc(steps, Type::I32);
        let exponent = b.binary_int(Sub, steps, self.bias + self.fraction_bits - 1);
        Number { negative: x.negative, exponent, significand: b.zext_or_trunc(significand, ty) }
    }

    /// The magnitude that `x` rounds to. It is over [`greatest`](Self::greatest) if `x` overflows.
    pub fn round(self, b: &mut Builder, x: Number, mode: Rounding) -> Value {
        let top = width(b, x) - 2;
        let x = normalise(b, x, top);
        let field = b.binary_int(Add, x.exponent, top + self.bias);
        let normal_field = with_int(b, Intrinsic::SMax, field, 1);
        let below_normal = b.binary(Sub, normal_field, field);
        let excess = b.binary_int(Add, below_normal, top - self.fraction_bits - 2);
        // The significand, in quarters of its last place.
        let quarters = shift_right_sticky(b, x.significand, excess);
        let quarters = b.zext_or_trunc(quarters, Type::I64);
        let [none, half, nearly_all] = [0, 2, 3].map(|quarters| b.int(Type::I64, quarters));
        let nudge = match mode {
            Rounding::NearestEven => {
                let whole = b.binary_int(LShr, quarters, 2);
                let is_odd = b.binary_int(And, whole, 1);
                b.binary_int(Add, is_odd, 1)
            }
            Rounding::NearestAway => half,
            Rounding::TowardZero => none,
            Rounding::Upward => b.select(x.negative, none, nearly_all),
            Rounding::Downward => b.select(x.negative, nearly_all, none),
        };
        let nudged = b.binary(Add, quarters, nudge);
        let significand = b.binary_int(LShr, nudged, 2);
        // The significand's leading one adds one to the exponent field, and a carry out of it another.
        let steps = b.binary_int(Sub, normal_field, 1);
        let steps = with_int(b, Intrinsic::UMin, steps, 1 << self.exponent_bits);
        let steps = b.zext_or_trunc(steps, Type::I64);
        let counted = b.binary_int(Shl, steps, self.fraction_bits);
        b.binary(Add, counted, significand)
    }

    /// Rounds to an IEEE format, where an overflow is infinite unless the mode leads back towards zero.
    pub fn pack(self, b: &mut Builder, x: Number, mode: Rounding) -> Encoded {
        let [greatest, infinity] = [0, 1].map(|step| b.int(Type::I64, self.greatest() + step));
        let limit = match mode {
            Rounding::NearestEven | Rounding::NearestAway => infinity,
            Rounding::TowardZero => greatest,
            Rounding::Upward => b.select(x.negative, greatest, infinity),
            Rounding::Downward => b.select(x.negative, infinity, greatest),
        };
        let rounded = self.round(b, x, mode);
        Encoded {
            negative: x.negative,
            magnitude: b.intrinsic(Intrinsic::UMin, Type::I64, &[rounded, limit]),
        }
    }

    /// Whether `x`, of an IEEE format, is an infinity or a NaN.
    pub fn is_special(self, b: &mut Builder, x: Encoded) -> Value {
        b.icmp_int(Ugt, x.magnitude, self.greatest())
    }

    /// `x` if it is zero, infinite or a NaN, and otherwise one with its sign. The device's own arithmetic on
    /// such stand-ins gives the right result for the cases that have no finite one.
    pub fn stand_in(self, b: &mut Builder, x: Encoded) -> Encoded {
        let (is_special, is_zero) = (self.is_special(b, x), b.icmp_int(Eq, x.magnitude, 0));
        let stays = b.binary(Or, is_special, is_zero);
        Encoded {
            magnitude: b.select(stays, x.magnitude, b.int(Type::I64, self.bias << self.fraction_bits)),
            ..x
        }
    }

    pub fn quotient(self, b: &mut Builder, x: Number, y: Number) -> Number {
        let [x, y] = [x, y].map(|operand| normalise(b, operand, self.fraction_bits));
        let scale = self.fraction_bits + 3;
        let dividend = b.binary_int(Shl, x.significand, scale);
        let divisor = with_int(b, Intrinsic::UMax, y.significand, 1);
        let quotient = b.binary(UDiv, dividend, divisor);
        let (restored, exponent) = (b.binary(Mul, quotient, divisor), b.binary(Sub, x.exponent, y.exponent));
        Number {
            negative: b.binary(Xor, x.negative, y.negative),
            exponent: b.binary_int(Sub, exponent, scale),
            significand: with_sticky(b, quotient, restored, dividend),
        }
    }

    /// Finds the root's bits one at a time, from the top.
    pub fn square_root(self, b: &mut Builder, x: Number) -> Number {
        let (ty, x) = (b.type_of(x.significand), normalise(b, x, self.fraction_bits));
        let lowered = b.binary_int(Sub, x.exponent, self.fraction_bits + 4);
        let even = b.binary_int(And, lowered, !1);
        let scale = b.binary(Sub, x.exponent, even);
        let scale = b.zext_or_trunc(scale, ty);
        let square = b.binary(Shl, x.significand, scale);
        let start = [b.null(ty), b.int(ty, 1 << (self.fraction_bits + 2))];
        let [root, _] = repeat(b, start, |b, [root, bit]| {
            let trial = b.binary(Or, root, bit);
            let squared = b.binary(Mul, trial, trial);
            let fits = b.icmp(Ule, squared, square);
            let next = [b.select(fits, trial, root), b.binary_int(LShr, bit, 1)];
            (next, b.icmp_int(Ne, next[1], 0))
        });
        let restored = b.binary(Mul, root, root);
        let exponent = b.binary_int(AShr, even, 1);
        Number { negative: x.negative, exponent, significand: with_sticky(b, root, restored, square) }
    }
}

pub fn from_integer(b: &mut Builder, value: Value, is_signed: bool) -> Number {
    let bits = b.module.bits_of(b.type_of(value)) as u32;
    let ty = b.module.types.int((bits + 1).next_multiple_of(64));
    let wide = if is_signed { b.sext_or_trunc(value, ty) } else { b.zext_or_trunc(value, ty) };
    from_signed(b, wide, b.i32(0))
}

fn from_signed(b: &mut Builder, value: Value, exponent: Value) -> Number {
    let significand = b.intrinsic(Intrinsic::Abs, b.type_of(value), &[value, b.null(Type::BOOL)]);
    Number { negative: b.icmp_int(Slt, value, 0), exponent, significand }
}

pub fn product(b: &mut Builder, x: Number, y: Number) -> Number {
    Number {
        negative: b.binary(Xor, x.negative, y.negative),
        exponent: b.binary(Add, x.exponent, y.exponent),
        significand: b.binary(Mul, x.significand, y.significand),
    }
}

/// Bits are only lost when the exponents are far apart, and then little can cancel.
pub fn sum(b: &mut Builder, x: Number, y: Number, mode: Rounding) -> Number {
    let [x, y] = [x, y].map(|term| normalise(b, term, width(b, term) - 3));
    let exponent = b.intrinsic(Intrinsic::SMax, Type::I32, &[x.exponent, y.exponent]);
    let [left, right] = [x, y].map(|term| {
        let behind = b.binary(Sub, exponent, term.exponent);
        let aligned = shift_right_sticky(b, term.significand, behind);
        let negated = b.binary(Sub, b.null(b.type_of(aligned)), aligned);
        b.select(term.negative, negated, aligned)
    });
    let total = b.binary(Add, left, right);
    // IEEE 754, section 6.3: terms of opposite signs that cancel give +0, but -0 when rounding down.
    let zero_is_negative =
        b.binary(if mode == Rounding::Downward { Or } else { And }, x.negative, y.negative);
    let (is_zero, total) = (b.icmp_int(Eq, total, 0), from_signed(b, total, exponent));
    Number { negative: b.select(is_zero, zero_is_negative, total.negative), ..total }
}

/// Past this, either way, an exponent is out of every format's range, whatever the significand.
const FAR_EXPONENT: i64 = 1 << 20;

/// `x × 2^power`, for a signed integer of any width.
pub fn scaled(b: &mut Builder, x: Number, power: Value) -> Number {
    let is_narrow = b.module.bits_of(b.type_of(power)) < 32;
    let power = if is_narrow { b.sext_or_trunc(power, Type::I32) } else { power };
    let ty = b.type_of(power);
    let power = b.intrinsic(Intrinsic::SMin, ty, &[power, b.signed(ty, FAR_EXPONENT)]);
    let power = b.intrinsic(Intrinsic::SMax, ty, &[power, b.signed(ty, -FAR_EXPONENT)]);
    let power = b.sext_or_trunc(power, Type::I32);
    Number { exponent: b.binary(Add, x.exponent, power), ..x }
}

fn width(b: &Builder, x: Number) -> u64 {
    b.module.bits_of(b.type_of(x.significand))
}

pub fn with_int(b: &mut Builder, intrinsic: Intrinsic, left: Value, right: u64) -> Value {
    b.intrinsic(intrinsic, b.type_of(left), &[left, b.int(b.type_of(left), right)])
}

/// Moves the leading one up to bit `top`. Zero gets an exponent below all others.
fn normalise(b: &mut Builder, x: Number, top: u64) -> Number {
    let ty = b.type_of(x.significand);
    let zeros = b.intrinsic(Intrinsic::CountLeadingZeros, ty, &[x.significand, b.null(Type::BOOL)]);
    let zeros = b.zext_or_trunc(zeros, Type::I32);
    let shift = b.binary_int(Sub, zeros, width(b, x) - 1 - top);
    let (lowered, is_zero) = (b.binary(Sub, x.exponent, shift), b.icmp_int(Eq, x.significand, 0));
    let shift = b.zext_or_trunc(shift, ty);
    Number {
        negative: x.negative,
        exponent: b.select(is_zero, b.signed(Type::I32, -FAR_EXPONENT), lowered),
        significand: b.binary(Shl, x.significand, shift),
    }
}

/// `amount` is an `i32`, and may be past the width.
fn shift_right_sticky(b: &mut Builder, value: Value, amount: Value) -> Value {
    let ty = b.type_of(value);
    let amount = with_int(b, Intrinsic::UMin, amount, b.module.bits_of(ty) - 1);
    let amount = b.zext_or_trunc(amount, ty);
    let kept = b.binary(LShr, value, amount);
    let restored = b.binary(Shl, kept, amount);
    with_sticky(b, kept, restored, value)
}

/// `result` with its lowest bit set if undoing the operation did not give the `original` back.
fn with_sticky(b: &mut Builder, result: Value, restored: Value, original: Value) -> Value {
    let is_inexact = b.icmp(Ne, restored, original);
    let sticky = b.zext_or_trunc(is_inexact, b.type_of(result));
    b.binary(Or, result, sticky)
}
