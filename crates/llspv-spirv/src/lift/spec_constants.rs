//! Lists a module's specialisation constants, and matches values to them.

use std::fmt;

use llspv_grammar::{Decoration, Extensions, Opcode, Profile, Version};
use llspv_ir::{Error, Remedy, Result};
use rustc_hash::FxHashMap;

use super::Source;
use super::ids::Def;
use super::scan::{Outline, scan};

/// The bits for the specialisation constants with one `SpecId`, which must be of this size in bytes.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Specialisation {
    pub id: u32,
    pub size: usize,
    pub bits: u64,
}

/// A scalar constant with a `SpecId`. It displays as the line of `llvm-spirv`'s list that drivers parse.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct SpecConstant {
    id: u32,
    bits: u32,
    is_float: bool,
}

impl SpecConstant {
    /// Its `SpecId`.
    pub fn id(&self) -> u32 {
        self.id
    }

    /// Its size in bytes. A boolean has one.
    pub fn size(&self) -> usize {
        self.bits.div_ceil(8) as usize
    }

    /// Its type, such as `i32` or `f64`. A boolean is `i1`.
    pub fn type_name(&self) -> String {
        format!("{}{}", if self.is_float { 'f' } else { 'i' }, self.bits)
    }
}

impl fmt::Display for SpecConstant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (id, size) = (self.id, self.size());
        write!(f, "Spec const id = {id}, size in bytes = {size}, type = {}", self.type_name())
    }
}

/// The module's specialisation constants, in its order.
pub fn spec_constants(words: &[u32]) -> Result<Vec<SpecConstant>> {
    let (source, outline) = scan(words, Profile::new(Version::LATEST, Extensions::all()))?;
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
        let bits = match (ty.opcode, ty.operands) {
            (Opcode::TypeBool, _) => 1,
            (Opcode::TypeInt | Opcode::TypeFloat, &[bits, ..]) => bits,
            _ => return None,
        };
        Some((constant.result, SpecConstant { id, bits, is_float: ty.opcode == Opcode::TypeFloat }))
    })
}

/// The bits that `values` give to each constant, by its result id. Of two values for one id, the later wins.
pub(super) fn bind(
    source: &Source,
    outline: &Outline,
    values: &[Specialisation],
) -> Result<FxHashMap<u32, u64>> {
    let mut unused: FxHashMap<u32, &Specialisation> = values.iter().map(|value| (value.id, value)).collect();
    let by_id = unused.clone();
    let mut bound = FxHashMap::default();
    for (result, constant) in find(source, outline) {
        let (id, size) = (constant.id, constant.size());
        let Some(value) = by_id.get(&id) else { continue };
        if value.size != size {
            let message = format!(
                "the size of specialisation constant {id} is {size}, but that of its value is {}",
                value.size
            );
            return Err(Error::invalid(message).with_remedy(Remedy::ListSpecConstants));
        }
        unused.remove(&id);
        bound.insert(result, value.bits);
    }
    match values.iter().find(|value| unused.contains_key(&value.id)) {
        Some(Specialisation { id, .. }) => {
            Err(Error::invalid(format_args!("the module has no specialisation constant {id}"))
                .with_remedy(Remedy::ListSpecConstants))
        }
        None => Ok(bound),
    }
}
