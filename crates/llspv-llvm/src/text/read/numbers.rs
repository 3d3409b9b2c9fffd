//! Integer and floating-point literals, in every spelling that LLVM has had.

use llspv_ir::{Const, FloatKind, Module, Result, Type, limits};
use rustc_apfloat::{Float, ieee};

use super::Parser;
use crate::memo::Memo;
use crate::text::lexer::decimal;

/// An integer of type `ty`. Like LLVM, it keeps the low bits of one that is too large.
#[inline]
pub(super) fn integer(module: &Module, memo: &mut Memo, ty: Type, text: &[u8]) -> Option<Const> {
    let (negative, digits) = text.strip_prefix(b"-").map_or((false, text), |digits| (true, digits));
    match decimal(digits).and_then(|value| i64::try_from(value).ok()) {
        Some(value) => Some(memo.number(module, ty, if negative { -value } else { value } as u64)),
        None => wide_integer(module, ty, digits, negative),
    }
}

fn wide_integer(module: &Module, ty: Type, text: &[u8], negative: bool) -> Option<Const> {
    let (radix, digits) = match text {
        [b'u' | b's', b'0', b'x', digits @ ..] => (16, digits),
        _ => (10, text),
    };
    if digits.is_empty() || digits.len() > limits::INTEGER_WIDTH as usize {
        return None;
    }
    let mut words = vec![0u64; digits.len().div_ceil(16)];
    for &digit in digits {
        let mut carry = u128::from(char::from(digit).to_digit(radix)?);
        for word in &mut words {
            carry += u128::from(*word) * u128::from(radix);
            (*word, carry) = (carry as u64, carry >> 64);
        }
    }
    if negative {
        let mut carry = true;
        words.iter_mut().for_each(|word| (*word, carry) = (!*word).overflowing_add(carry.into()));
        return Some(module.with_bits(ty, &words, !carry));
    }
    // The highest bit that is set in `s0x…` is its sign.
    if text[0] == b's'
        && let Some(top) = words.iter().rposition(|&word| word != 0)
    {
        words[top] |= u64::MAX << words[top].ilog2();
        return Some(module.with_bits(ty, &words[..=top], true));
    }
    Some(module.with_bits(ty, &words, false))
}

impl Parser<'_> {
    pub(super) fn float(&mut self, ty: Type, kind: FloatKind) -> Result<Const> {
        let text = str::from_utf8(self.token.text).unwrap_or_default();
        let is_nan = matches!(unsigned(text), "nan" | "snan");
        let bits = if is_nan {
            self.advance();
            self.expect(b'(')?;
            let payload = str::from_utf8(self.token.text).ok().and_then(|text| hex(text.strip_prefix("0x")?));
            payload.map(|payload| special(kind, text, payload))
        } else {
            float_bits(&self.module, ty, kind, text)
        };
        let bits = bits.ok_or_else(|| self.expected("a floating-point constant"))?;
        self.advance();
        if is_nan {
            self.expect(b')')?;
        }
        Ok(match kind.bits() {
            ..=64 => self.memo.number(&self.module, ty, bits as u64),
            _ => self.module.with_bits(ty, &[bits as u64, (bits >> 64) as u64], false),
        })
    }
}

fn unsigned(text: &str) -> &str {
    text.strip_prefix(['+', '-']).unwrap_or(text)
}

fn hex(digits: &str) -> Option<u128> {
    u64::from_str_radix(digits, 16).map(u128::from).or_else(|_| u128::from_str_radix(digits, 16)).ok()
}

fn float_bits(module: &Module, ty: Type, kind: FloatKind, text: &str) -> Option<u128> {
    if let Some(digits) = text.strip_prefix("f0x") {
        return hex(digits);
    }
    if matches!(unsigned(text), "inf" | "qnan") {
        return Some(special(kind, text, 0));
    }
    if let Some(digits) =
        text.strip_prefix("0x").filter(|digits| !digits.bytes().any(|byte| byte == b'.' || byte == b'p'))
    {
        return match (digits.split_at_checked(1)?, kind) {
            (("H", digits), FloatKind::Half) | (("R", digits), FloatKind::BFloat) => hex(digits),
            (("K", digits), FloatKind::X87) => hex(digits),
            (("L", digits), FloatKind::Quad) | (("M", digits), FloatKind::DoubleDouble) => {
                Some(hex(digits)?.rotate_left(64))
            }
            _ => narrowed(module, ty, kind, u64::from_str_radix(digits, 16).ok()?),
        };
    }
    let is_hex = text.contains('x');
    if !unsigned(text).starts_with(|first: char| first.is_ascii_digit()) {
        return None;
    }
    fn parsed<F: Float>(text: &str) -> Option<u128> {
        text.parse::<F>().ok().map(F::to_bits)
    }
    match kind {
        FloatKind::Float if !is_hex => text.parse::<f32>().ok().map(|value| value.to_bits().into()),
        FloatKind::Double if !is_hex => text.parse::<f64>().ok().map(|value| value.to_bits().into()),
        // The time that these take is quadratic in the length.
        _ if text.len() > 1000 => None,
        FloatKind::Half => parsed::<ieee::Half>(text),
        FloatKind::BFloat => parsed::<ieee::BFloat>(text),
        FloatKind::Float => parsed::<ieee::Single>(text),
        FloatKind::Double | FloatKind::DoubleDouble => parsed::<ieee::Double>(text),
        FloatKind::X87 => parsed::<ieee::X87DoubleExtended>(text),
        FloatKind::Quad => parsed::<ieee::Quad>(text),
    }
}

/// The widths of a format's fraction and of the whole, the second half of a double-double aside.
fn widths(kind: FloatKind) -> (u32, u32) {
    match kind {
        FloatKind::Half => (10, 16),
        FloatKind::BFloat => (7, 16),
        FloatKind::Float => (23, 32),
        FloatKind::Double | FloatKind::DoubleDouble => (52, 64),
        FloatKind::X87 => (63, 80),
        FloatKind::Quad => (112, 128),
    }
}

/// An infinity or a NaN with the given sign and fraction.
fn not_finite(kind: FloatKind, negative: bool, fraction: u128) -> u128 {
    let (fraction_bits, bits) = widths(kind);
    let fraction_mask = (1 << fraction_bits) - 1;
    u128::from(negative) << (bits - 1) | ((1 << (bits - 1)) - 1) & !fraction_mask | fraction & fraction_mask
}

/// `inf`, `qnan`, `nan` or `snan`, with a sign.
fn special(kind: FloatKind, text: &str, payload: u128) -> u128 {
    let quiet = text.ends_with("nan") && !text.ends_with("snan");
    not_finite(kind, text.starts_with('-'), u128::from(quiet) << (widths(kind).0 - 1) | payload)
}

/// A value that is written as the bits of the equal double.
fn narrowed(module: &Module, ty: Type, kind: FloatKind, double: u64) -> Option<u128> {
    let value = f64::from_bits(double);
    if value.is_nan() {
        // A conversion would quiet a signalling NaN.
        let fraction = (u128::from(double) << 76) >> (128 - widths(kind).0);
        return Some(not_finite(kind, value.is_sign_negative(), fraction.max(1)));
    }
    match kind {
        FloatKind::Double => Some(double.into()),
        FloatKind::Float => Some((value as f32).to_bits().into()),
        _ => match &module.constant(module.float(ty, value)).kind {
            llspv_ir::ConstKind::Float(bits) => Some((*bits).into()),
            llspv_ir::ConstKind::Wide(words) => Some(u128::from(words[1]) << 64 | u128::from(words[0])),
            _ => None,
        },
    }
}
