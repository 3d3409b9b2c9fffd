//! Conversions to and from floats of eight bits or fewer, which LLVM holds as integers. Each is unpacked and
//! rounded by [`soft_float`](super::soft_float), and only infinities and NaNs are seen to here.
//!
//! ```text
//! convert.from.arbitrary.fp(i8 %x, "Float8E5M2")     bitcast i32 (sign | exponent | fraction) to float
//! ```

use llspv_ir::IntPredicate::{Eq, Ne, Ugt};
use llspv_ir::{BinaryOp, Builder, Intrinsic, Type, Value};

use super::Call;
use super::rounding::{as_float, encoding, format_of, lane_by_lane, named_mode};
use super::soft_float::{Encoded, Format, Number, Rounding, Specials, with_int};

/// A format of `convert.*.arbitrary.fp`.
#[derive(Clone, Copy)]
enum SmallFloat {
    Signed(Format),
    /// `Float8E8M0FNU`: a power of two, or a NaN, as in the exponent field of a `float`.
    PowerOfTwo,
}

impl SmallFloat {
    fn named(name: &[u8]) -> Option<Self> {
        let (exponent_bits, fraction_bits, bias, specials) = match name {
            b"Float8E5M2" => (5, 2, 15, Specials::Ieee),
            b"Float8E5M2FNUZ" => (5, 2, 16, Specials::NanAtNegativeZero),
            b"Float8E4M3" => (4, 3, 7, Specials::Ieee),
            b"Float8E4M3FN" => (4, 3, 7, Specials::NanAtTop),
            b"Float8E4M3FNUZ" => (4, 3, 8, Specials::NanAtNegativeZero),
            b"Float8E4M3B11FNUZ" => (4, 3, 11, Specials::NanAtNegativeZero),
            b"Float8E3M4" => (3, 4, 3, Specials::Ieee),
            b"Float6E3M2FN" => (3, 2, 3, Specials::None),
            b"Float6E2M3FN" => (2, 3, 1, Specials::None),
            b"Float4E2M1FN" => (2, 1, 1, Specials::None),
            b"Float8E8M0FNU" => return Some(Self::PowerOfTwo),
            _ => return None,
        };
        Some(Self::Signed(Format { exponent_bits, fraction_bits, bias, specials }))
    }
}

/// `convert.from.arbitrary.fp`
pub(super) fn widen(b: &mut Builder, call: &Call) -> Option<Value> {
    let (small, format) = (SmallFloat::named(call.words.first()?)?, format_of(b, call.ty)?);
    let operands = call.values.get(..1).filter(|operands| b.type_of(operands[0]).has_ints())?;
    let infinity = format.greatest() + 1;
    let quiet_nan = infinity | 1 << (format.fraction_bits - 1);
    lane_by_lane(b, call.ty, operands, |b, ty, operands| {
        let bits = b.zext_or_trunc(operands[0], Type::I64);
        let (number, is_special, special) = match small {
            SmallFloat::PowerOfTwo => {
                let field = b.zext_or_trunc(bits, Type::I32);
                let exponent = b.binary_int(BinaryOp::Sub, field, 127);
                let number =
                    Number { negative: b.null(Type::BOOL), exponent, significand: b.int(Type::I64, 1) };
                (number, b.icmp_int(Eq, bits, 0xff), b.int(Type::I64, quiet_nan))
            }
            SmallFloat::Signed(small) => {
                let x = small.split(b, bits);
                let is_special = match small.specials {
                    Specials::NanAtNegativeZero => b.icmp_int(Eq, bits, 0x80),
                    Specials::Ieee | Specials::NanAtTop | Specials::None => small.is_special(b, x),
                };
                let special = if small.specials == Specials::Ieee {
                    let fraction =
                        b.binary_int(BinaryOp::Shl, x.magnitude, format.fraction_bits - small.fraction_bits);
                    let fraction = b.binary_int(BinaryOp::And, fraction, (1 << format.fraction_bits) - 1);
                    b.binary_int(BinaryOp::Or, fraction, infinity)
                } else {
                    b.int(Type::I64, quiet_nan)
                };
                (small.unpack(b, x, Type::I64), is_special, special)
            }
        };
        let finite = format.pack(b, number, Rounding::NearestEven);
        let magnitude = b.select(is_special, special, finite.magnitude);
        Some(as_float(b, format, Encoded { magnitude, ..finite }, ty))
    })
}

/// `convert.to.arbitrary.fp`. Where LLVM gives poison, for want of an infinity or a NaN, this saturates.
pub(super) fn narrow(b: &mut Builder, call: &Call) -> Option<Value> {
    let &[value, saturates] = &call.values[..] else { return None };
    let (small, mode) = (SmallFloat::named(call.words.first()?)?, named_mode(call)?);
    let (format, saturates) = (format_of(b, b.type_of(value))?, b.as_int(saturates)? == 1);
    lane_by_lane(b, Some(call.ty).filter(|ty| ty.has_ints())?, &[value], |b, ty, operands| {
        let x = encoding(b, format, operands[0]);
        let number = format.unpack(b, x, Type::I64);
        let (is_special, is_nan) =
            (format.is_special(b, x), b.icmp_int(Ugt, x.magnitude, format.greatest() + 1));
        let round = |b: &mut Builder, small: Format, limit: u64| {
            let rounded = small.round(b, number, mode);
            let rounded = with_int(b, Intrinsic::UMin, rounded, limit);
            b.select(is_special, b.int(Type::I64, limit), rounded)
        };
        let (bits, nan) = match small {
            SmallFloat::PowerOfTwo => {
                // It has no zero, so its exponents are those of a format that has, less one.
                let with_zero =
                    Format { exponent_bits: 8, fraction_bits: 0, bias: 128, specials: Specials::None };
                let magnitude = round(b, with_zero, 0xff);
                (with_int(b, Intrinsic::USubSat, magnitude, 1), b.int(Type::I64, 0xff))
            }
            SmallFloat::Signed(small) => {
                let overflows = small.specials == Specials::Ieee && !saturates;
                let magnitude = round(b, small, small.greatest() + u64::from(overflows));
                let bits = small.join(b, Encoded { magnitude, ..x });
                match small.specials {
                    Specials::Ieee => {
                        let nan = Encoded { magnitude: narrowed_nan(b, x.magnitude, format, small), ..x };
                        (bits, small.join(b, nan))
                    }
                    Specials::NanAtTop | Specials::None => {
                        (bits, b.binary_int(BinaryOp::Or, bits, (1 << (small.bits() - 1)) - 1))
                    }
                    Specials::NanAtNegativeZero => {
                        let is_nonzero = b.icmp_int(Ne, magnitude, 0);
                        (b.select(is_nonzero, bits, magnitude), b.int(Type::I64, 0x80))
                    }
                }
            }
        };
        let bits = b.select(is_nan, nan, bits);
        Some(b.zext_or_trunc(bits, ty))
    })
}

/// Keeps the top of a NaN's fraction, which says whether it is quiet, and sets a bit if it would be empty.
fn narrowed_nan(b: &mut Builder, magnitude: Value, from: Format, to: Format) -> Value {
    let top = b.binary_int(BinaryOp::LShr, magnitude, from.fraction_bits - to.fraction_bits);
    let fraction = b.binary_int(BinaryOp::And, top, (1 << to.fraction_bits) - 1);
    let fraction = with_int(b, Intrinsic::UMax, fraction, 1);
    b.binary_int(BinaryOp::Or, fraction, to.greatest() + 1)
}
