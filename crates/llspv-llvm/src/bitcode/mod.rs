//! LLVM's bitcode: a stream of bits that holds nested blocks of records, each a code and some numbers.

mod codes;
mod debug_layout;
mod read;
mod write;

pub use read::{is_bitcode, read_bitcode, read_reached_bitcode};
pub use write::write_bitcode;

const MAGIC: &[u8; 4] = b"BC\xc0\xde";
