//! Writes LLVM text.

mod types;

pub use types::print_type;
