//! LLVM's bitcode: a stream of bits that holds nested blocks of records, each a code and some numbers.

mod codes;
mod debug_layout;
mod read;
mod write;

pub use read::{is_bitcode, read_bitcode};
pub use write::write_bitcode;

const MAGIC: &[u8; 4] = b"BC\xc0\xde";

/// The characters that fit in six bits.
const CHAR6: &[u8; 64] = b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._";

/// How an abbreviation holds one number.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
enum Encoding {
    Literal(u64),
    Fixed(u32),
    /// In chunks of this width, whose top bit says that more follow.
    Variable(u32),
    Char6,
}

/// What may follow an abbreviation's single numbers.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
enum Tail {
    None,
    Array(Encoding),
    Blob,
}
