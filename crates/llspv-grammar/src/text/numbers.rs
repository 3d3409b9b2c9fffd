//! Literals of a scalar type in assembly.
//!
//! Infinities and NaNs are written as `spirv-dis` writes them: in hexadecimal, with an exponent one past the largest.

use crate::FpEncoding;
use crate::walk::NumberType;
use rustc_apfloat::ieee::{BFloat, Double, Float8E4M3FN, Float8E5M2, Half, Single};
use rustc_apfloat::{Float, Round, Status};

/// A decimal or hexadecimal integer that fits `bits` bits as either a signed or an unsigned number.
pub fn parse_integer(text: &str, bits: u32) -> Option<i128> {
    let (sign, digits) = text.strip_prefix('-').map_or((1, text), |digits| (-1, digits));
    let magnitude = match digits.strip_prefix("0x").or_else(|| digits.strip_prefix("0X")) {
        Some(digits) => u64::from_str_radix(digits, 16),
        None => digits.parse(),
    };
    let (value, range) = (sign * i128::from(magnitude.ok()?), 1i128 << bits.min(65));
    (-range / 2..range).contains(&value).then_some(value)
}

/// The words of a literal, lowest first.
pub fn parse(text: &str, ty: NumberType) -> Option<impl Iterator<Item = u32>> {
    let value = match ty {
        NumberType::Integer { bits: bits @ 1..=64, signed } => {
            let shifted = parse_integer(text, bits)? << (128 - bits);
            if signed {
                shifted >> (128 - bits)
            } else {
                (shifted.cast_unsigned() >> (128 - bits)).cast_signed()
            }
        }
        NumberType::Integer { bits, .. } => parse_integer(text, bits)?,
        NumberType::Float { bits, encoding } => match (bits, encoding.map(FpEncoding::from_word)) {
            (16, None) => parse_float::<Half>(text),
            (32, None) => parse_float::<Single>(text),
            (64, None) => parse_float::<Double>(text),
            (16, Some(Some(FpEncoding::BFloat16KHR))) => parse_float::<BFloat>(text),
            (8, Some(Some(FpEncoding::Float8E4M3EXT))) => parse_float::<Float8E4M3FN>(text),
            (8, Some(Some(FpEncoding::Float8E5M2EXT))) => parse_float::<Float8E5M2>(text),
            _ => None,
        }?
        .cast_signed(),
    };
    let words = ty.words();
    (words <= usize::from(u16::MAX))
        .then(|| (0..words).map(move |index| (value >> (32 * index).min(127)) as u32))
}

fn parse_float<F: Float>(text: &str) -> Option<u128> {
    let is_special = |text: &str| text.bytes().any(|byte| matches!(byte, b'i' | b'I' | b'n' | b'N'));
    if text.len() > 2000 || is_special(text) {
        return None;
    }
    if let Some(significand) = text.strip_suffix(&format!("p+{}", F::MAX_EXP + 1)) {
        // The same significand at the largest exponent differs only by one in the exponent field.
        let finite = F::from_str_r(&format!("{significand}p+{}", F::MAX_EXP), Round::TowardZero).ok()?.value;
        return (finite.ilogb() == F::MAX_EXP).then(|| finite.to_bits() + (1 << (F::PRECISION - 1)));
    }
    let parsed = F::from_str_r(text, Round::NearestTiesToEven).ok()?;
    (!parsed.status.contains(Status::OVERFLOW)).then(|| parsed.value.to_bits())
}

/// The text of a literal, unless only its raw words can express it.
pub fn format(words: &[u32], ty: NumberType) -> Option<String> {
    let value = match *words {
        [low] => u64::from(low),
        [low, high] => u64::from(high) << 32 | u64::from(low),
        _ => return None,
    };
    let (single, double) = (f32::from_bits(words[0]), f64::from_bits(value));
    let text = match ty {
        NumberType::Integer { signed: false, .. } => value.to_string(),
        NumberType::Integer { .. } if words.len() == 1 => words[0].cast_signed().to_string(),
        NumberType::Integer { .. } => value.cast_signed().to_string(),
        NumberType::Float { encoding: Some(_), .. } => return None,
        NumberType::Float { bits: 32, .. } if single.is_normal() => format!("{single:?}"),
        NumberType::Float { bits: 64, .. } if double.is_normal() => format!("{double:?}"),
        NumberType::Float { bits: 16, .. } => hexadecimal::<Half>(value),
        NumberType::Float { bits: 32, .. } => hexadecimal::<Single>(value),
        NumberType::Float { bits: 64, .. } => hexadecimal::<Double>(value),
        NumberType::Float { .. } => return None,
    };
    // Stray high bits would be lost.
    let is_exact = parse(&text, ty)?.eq(words.iter().copied());
    is_exact.then_some(text)
}

fn hexadecimal<F: Float>(bits: u64) -> String {
    let fraction_bits = F::PRECISION - 1;
    let sign = if bits >> (F::BITS - 1) == 0 { "" } else { "-" };
    let magnitude = bits & (u64::MAX >> (65 - F::BITS));
    if magnitude == 0 {
        return format!("{sign}0.0");
    }
    // A subnormal number is shifted until its leading bit is the implicit one.
    let shift = (fraction_bits as u32).saturating_sub(magnitude.ilog2());
    let exponent = (magnitude >> fraction_bits).max(1) as i32 - F::MAX_EXP - shift as i32;
    let fraction = format!("{:016x}", magnitude << shift << (64 - fraction_bits));
    let significand = format!("1.{fraction}");
    format!("{sign}0x{}p{exponent:+}", significand.trim_end_matches('0').trim_end_matches('.'))
}
