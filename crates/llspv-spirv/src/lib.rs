//! Internal to llspv: SPIR-V words, grammar and text forms.
//!
//! - The specification's enumerations are Rust types whose discriminants are their words:
//!   [`Opcode`], [`Capability`], [`Decoration`], [`MemoryAccess`] and so on.
//! - An [`Entry`] is what the grammar says of one instruction or enumerant: its operands and what enables it.
//! - A [`Target`] says what a module may use, and [`Requirements`] collects what it does use.

mod bit_set;
mod extension;
mod generated;
mod grammar;
mod requirements;
mod version;

pub use extension::{Extensions, Support};
pub use generated::types::*;
pub use grammar::{Category, Entry, Operand, Quantifier};
pub use requirements::{Requirements, Target, Unmet};
pub use version::Version;
