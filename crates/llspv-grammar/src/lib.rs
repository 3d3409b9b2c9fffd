//! Internal to llspv: SPIR-V words, grammar and text forms.
//!
//! - The specification's enumerations are Rust types whose discriminants are their words:
//!   [`Opcode`], [`Capability`], [`Decoration`], [`MemoryAccess`] and so on.
//! - An [`Entry`] is what the grammar says of one instruction or enumerant: its operands and what enables it.
//! - A [`Profile`] says what a module may use, and [`Requirements`] collects what it does use.
//! - [`read_words`] takes a module in any [`Format`]; [`instructions`] splits the words, and a [`Walker`]
//!   splits an instruction. [`to_spvasm`] and [`to_spt`] write text.

mod binary;
mod bit_set;
mod device;
mod error;
mod extension;
mod format;
mod generated;
mod grammar;
mod profile;
mod requirements;
mod text;
mod version;
mod walk;

pub use binary::{
    HEADER_WORDS, Header, Instruction, Instructions, MAGIC, bytes_of, first_word, instructions, push_string,
    split_string, string_at, string_words,
};
pub use device::{Features, Orders, Scopes, SubGroupSizes, Synchronisation, Workarounds};
pub use error::{Error, Location};
pub use extension::{Extensions, Support};
pub use format::{Format, read_words};
pub use generated::types::*;
pub use grammar::{Category, Entry, Operand, Quantifier};
pub use profile::{Capabilities, Profile};
pub use requirements::{Requirements, Unmet};
pub use text::{disassemble_at, from_spt, from_spvasm, to_spt, to_spvasm};
pub use version::Version;
pub use walk::{ExtInstSet, Walker, walk_operands};
