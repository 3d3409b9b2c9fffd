//! LLVM's text and bitcode, of any release. This crate is internal: use `llspv` instead.
//!
//! Every difference of encoding between releases ends here. The readers give the same [`Module`] for the
//! same program whichever release wrote it, with known intrinsics as operations. They check only what
//! they need to build it: `llspv_ir::verify` does the rest.
//!
//! [`Module`]: llspv_ir::Module

mod attributes;
mod bitcode;
mod dwarf;
mod intrinsics;
mod memo;
mod prepare;
mod release;
mod results;
mod text;
mod unwinding;

pub use bitcode::{is_bitcode, read_bitcode, read_reached_bitcode, write_bitcode};
pub use intrinsics::recognise_imported_intrinsics;
pub use release::Release;
pub use text::{print_block, print_instruction, print_type, read_text, write_text};
