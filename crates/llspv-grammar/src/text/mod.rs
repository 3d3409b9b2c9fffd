//! The two text forms: SPIRV-Tools' assembly, and `llvm-spirv`'s `.spt`.
//!
//! Text is bytes, not `str`, because a module's strings need not be UTF-8.

mod assemble;
mod builder;
mod disassemble;
mod lexer;
mod names;
mod numbers;
mod spt;

pub use assemble::from_spvasm;
pub(crate) use assemble::looks_like_spvasm;
pub use disassemble::{disassemble_at, to_spvasm};
pub(crate) use spt::looks_like_spt;
pub use spt::{from_spt, to_spt};
