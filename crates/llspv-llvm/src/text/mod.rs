//! LLVM's assembly language.

mod lexer;
mod read;
mod write;

pub use read::read_text;
pub use write::{print_block, print_instruction, print_type, write_text};
