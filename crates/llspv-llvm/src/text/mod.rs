//! LLVM's assembly language.

mod lexer;
mod read;
mod write;

pub use read::read_text;
pub use write::{print_block, print_instruction, print_type, write_text};

use llspv_ir::FloatKind;

const FLOAT_TYPES: [(&str, FloatKind); 7] = [
    ("float", FloatKind::Float),
    ("double", FloatKind::Double),
    ("half", FloatKind::Half),
    ("bfloat", FloatKind::BFloat),
    ("fp128", FloatKind::Quad),
    ("x86_fp80", FloatKind::X87),
    ("ppc_fp128", FloatKind::DoubleDouble),
];
