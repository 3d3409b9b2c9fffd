//! Lists a module's specialisation constants, and reads the values that `--spec-const` gives them.

use std::fmt;
use std::str::FromStr;

use llspv_ir::{Error, Result};
use llspv_spirv::{Decoration, Extensions, Opcode, Target, Version};
use rustc_apfloat::{Float, ieee};
use rustc_hash::FxHashMap;

use super::Source;
use super::ids::Def;
use super::scan::{Outline, scan};

/// The type of a specialisation constant, by its width in bits. A boolean is an integer of one bit.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum ScalarType {
    Integer(u32),
    Float(u32),
}

impl ScalarType {
    pub fn bytes(self) -> u32 {
        let (Self::Integer(bits) | Self::Float(bits)) = self;
        bits.div_ceil(8)
    }
}

impl fmt::Display for ScalarType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Integer(bits) => write!(f, "i{bits}"),
            Self::Float(bits) => write!(f, "f{bits}"),
        }
    }
}

/// A scalar constant with a `SpecId`.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct SpecConstant {
    pub id: u32,
    pub ty: ScalarType,
}

/// The line that `--spec-const-info` prints, which drivers parse.
impl fmt::Display for SpecConstant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Spec const id = {}, size in bytes = {}, type = {}", self.id, self.ty.bytes(), self.ty)
    }
}

/// A value for the constants with one `SpecId`. Only the size of its type must match theirs.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct SpecValue {
    pub id: u32,
    pub ty: ScalarType,
    pub bits: u64,
}

/// Reads `ID:TYPE:VALUE`, such as `7:i32:5` or `2:f32:0.5`.
impl FromStr for SpecValue {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        fn float<F: Float>(text: &str) -> Option<u64> {
            text.parse::<F>().ok().map(|value| value.to_bits() as u64)
        }
        let [id, ty, value] = text.split(':').collect::<Vec<_>>()[..] else {
            return Err(format!("expected ID:TYPE:VALUE, such as 7:i32:5, found {text:?}"));
        };
        let id = id.parse().map_err(|_| format!("the id in {text:?} is not a number"))?;
        let integer = |width: u32| {
            let value =
                value.parse::<i128>().ok().filter(|value| (-(1 << width) / 2..1 << width).contains(value));
            (ScalarType::Integer(width), value.map(|value| value as u64 & u64::MAX >> (64 - width)))
        };
        let (ty, bits) = match ty {
            "i1" => integer(1),
            "i8" => integer(8),
            "i16" => integer(16),
            "i32" => integer(32),
            "i64" => integer(64),
            "f16" => (ScalarType::Float(16), float::<ieee::Half>(value)),
            "f32" => (ScalarType::Float(32), float::<ieee::Single>(value)),
            "f64" => (ScalarType::Float(64), float::<ieee::Double>(value)),
            _ => {
                return Err(format!(
                    "the type in {text:?} is none of i1, i8, i16, i32, i64, f16, f32 and f64"
                ));
            }
        };
        Ok(Self { id, ty, bits: bits.ok_or_else(|| format!("the value in {text:?} is not an {ty}"))? })
    }
}

/// The module's specialisation constants, in its order.
pub fn spec_constants(words: &[u32]) -> Result<Vec<SpecConstant>> {
    let (source, outline) = scan(words, Target { max_version: Version::LATEST, allowed: Extensions::all() })?;
    Ok(find(&source, &outline).map(|(_, constant)| constant).collect())
}

/// Each specialisation constant with its result id.
fn find(source: &Source, outline: &Outline) -> impl Iterator<Item = (u32, SpecConstant)> {
    outline.definitions.iter().filter_map(|constant| {
        if !matches!(
            constant.opcode,
            Opcode::SpecConstant | Opcode::SpecConstantTrue | Opcode::SpecConstantFalse
        ) {
            return None;
        }
        let id = source.decoration(constant.result, Decoration::SpecId)?.word().ok()?;
        let Def::Pending(offset) = source.ids.get(constant.result_type) else { return None };
        let ty = source.instruction_at(offset as usize);
        let ty = match (ty.opcode, ty.operands) {
            (Opcode::TypeBool, _) => ScalarType::Integer(1),
            (Opcode::TypeInt, &[bits, ..]) => ScalarType::Integer(bits),
            (Opcode::TypeFloat, &[bits, ..]) => ScalarType::Float(bits),
            _ => return None,
        };
        Some((constant.result, SpecConstant { id, ty }))
    })
}

/// The bits that `values` give to each constant, by its result id. Of two values for one id, the later wins.
pub(super) fn bind(source: &Source, outline: &Outline, values: &[SpecValue]) -> Result<FxHashMap<u32, u64>> {
    let hint = "--spec-const-info lists the module's specialisation constants";
    let mut unused: FxHashMap<u32, &SpecValue> = values.iter().map(|value| (value.id, value)).collect();
    let by_id = unused.clone();
    let mut bound = FxHashMap::default();
    for (result, SpecConstant { id, ty }) in find(source, outline) {
        let Some(value) = by_id.get(&id) else { continue };
        if value.ty.bytes() != ty.bytes() {
            let message =
                format!("specialisation constant {id} is an {ty}, which differs in size from {}", value.ty);
            return Err(Error::invalid(message).with_hint(hint));
        }
        unused.remove(&id);
        bound.insert(result, value.bits);
    }
    match values.iter().find(|value| unused.contains_key(&value.id)) {
        Some(SpecValue { id, .. }) => {
            Err(Error::invalid(format_args!("the module has no specialisation constant {id}"))
                .with_hint(hint))
        }
        None => Ok(bound),
    }
}
