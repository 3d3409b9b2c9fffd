//! Tells the three forms of a module apart by their content.

use crate::binary::words_of;
use crate::text::{looks_like_spt, looks_like_spvasm};
use crate::{Error, MAGIC, from_spt, from_spvasm};
use std::borrow::Cow;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Binary,
    /// The `.spt` text of `llvm-spirv`.
    Spt,
    /// The text of `spirv-as` and `spirv-dis`.
    Spvasm,
}

impl Format {
    /// The form of SPIR-V that `bytes` are in, if they are SPIR-V at all.
    pub fn detect(bytes: &[u8]) -> Option<Self> {
        if bytes.starts_with(&MAGIC.to_le_bytes()) || bytes.starts_with(&MAGIC.to_be_bytes()) {
            Some(Self::Binary)
        } else if looks_like_spt(bytes) {
            Some(Self::Spt)
        } else {
            looks_like_spvasm(bytes).then_some(Self::Spvasm)
        }
    }
}

/// The words of a module in any form.
pub fn read_words(bytes: &[u8]) -> Result<Cow<'_, [u32]>, Error> {
    match Format::detect(bytes) {
        Some(Format::Binary) => words_of(bytes),
        Some(Format::Spt) => from_spt(bytes).map(Cow::Owned),
        Some(Format::Spvasm) => from_spvasm(bytes).map(Cow::Owned),
        None => Err(Error::at_byte(0, "this is not SPIR-V, as a binary, as assembly or as .spt text")),
    }
}
