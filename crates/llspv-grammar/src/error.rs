//! A fault in a module's words or text.

use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Location {
    /// The index of a word in a binary module.
    Word(usize),
    /// The offset of a byte in text.
    Byte(usize),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    pub message: String,
    pub location: Location,
}

impl Error {
    #[cold]
    pub(crate) fn at_word(index: usize, message: impl Into<String>) -> Self {
        Self { message: message.into(), location: Location::Word(index) }
    }

    #[cold]
    pub(crate) fn at_byte(offset: usize, message: impl Into<String>) -> Self {
        Self { message: message.into(), location: Location::Byte(offset) }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.location {
            Location::Word(index) => write!(f, "word {index}: {}", self.message),
            Location::Byte(offset) => write!(f, "byte {offset}: {}", self.message),
        }
    }
}

impl std::error::Error for Error {}
