//! The value of a specialisation constant.

use std::str::FromStr;

use llspv_spirv::Specialisation;
use rustc_apfloat::{Float, ieee};

use super::ParseError;

/// A value for the specialisation constants with one `SpecId`. Only its size must match theirs.
///
/// It parses from `ID:TYPE:VALUE`, where the type is `i1`, `i8`, `i16`, `i32`, `i64`, `f16`, `f32` or `f64`. A float may be
/// given as its bits, in hexadecimal.
///
/// ```
/// assert_eq!("7:f32:0.5".parse(), Ok(llspv::SpecValue::from_bits(7, 4, 0x3f00_0000)));
/// assert_eq!("7:f16:0x4000".parse(), Ok(llspv::SpecValue::from_bits(7, 2, 0x4000)));
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct SpecValue(pub(crate) Specialisation);

impl SpecValue {
    /// A value of `size` bytes, as `clSetProgramSpecializationConstant` is given one. A boolean has one byte.
    ///
    /// Only the low `size` bytes of `bits` count:
    ///
    /// ```
    /// assert_eq!("7:i1:0".parse(), Ok(llspv::SpecValue::from_bits(7, 1, 0xff00)));
    /// ```
    pub fn from_bits(id: u32, size: usize, bits: u64) -> Self {
        Self(Specialisation { id, size, bits: bits & !u64::MAX.unbounded_shl(8 * size.min(8) as u32) })
    }
}

impl FromStr for SpecValue {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        let fault = |fault: &str| ParseError(format!("`{text}` {fault}"));
        let [id, ty, value] = text.split(':').collect::<Vec<_>>()[..] else {
            return Err(fault("is not ID:TYPE:VALUE, such as 7:i32:5"));
        };
        let (size, bits) = match ty {
            "i1" => (1, integer(value, 1)),
            "i8" => (1, integer(value, 8)),
            "i16" => (2, integer(value, 16)),
            "i32" => (4, integer(value, 32)),
            "i64" => (8, integer(value, 64)),
            "f16" => (2, float::<ieee::Half>(value)),
            "f32" => (4, float::<ieee::Single>(value)),
            "f64" => (8, float::<ieee::Double>(value)),
            _ => return Err(fault("has a type that is none of i1, i8, i16, i32, i64, f16, f32 and f64")),
        };
        let id = id.parse().map_err(|_| fault("has an id that is not a number"))?;
        Ok(Self(Specialisation {
            id,
            size,
            bits: bits.ok_or_else(|| fault("has a value that does not fit its type"))?,
        }))
    }
}

/// The bits of a number that fits the width as either signed or unsigned.
fn integer(text: &str, width: u32) -> Option<u64> {
    let value = text.parse::<i128>().ok().filter(|value| (-(1 << width) / 2..1 << width).contains(value))?;
    Some(value as u64 & u64::MAX >> (64 - width))
}

fn float<F: Float>(text: &str) -> Option<u64> {
    match text.strip_prefix("0x").filter(|digits| !digits.contains(['p', 'P'])) {
        Some(bits) => {
            u64::from_str_radix(bits, 16).ok().filter(|bits| bits.unbounded_shr(F::BITS as u32) == 0)
        }
        None => text.parse::<F>().ok().map(|value| value.to_bits() as u64),
    }
}
