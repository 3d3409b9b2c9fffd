//! A finished translation, for callers that only pass it on.

use std::fmt;
use std::io::{self, Write};

use llspv_spirv::Sections;

/// Bytes that need not be in one piece of memory. It comes from [`to_spirv_output`](crate::to_spirv_output).
pub struct Output(Form);

enum Form {
    Whole(Vec<u8>),
    Sections(Box<Sections>),
}

impl Output {
    pub(crate) fn of(sections: Sections) -> Self {
        Self(Form::Sections(Box::new(sections)))
    }

    /// The number of bytes.
    pub fn size(&self) -> usize {
        match &self.0 {
            Form::Whole(bytes) => bytes.len(),
            Form::Sections(sections) => sections.size(),
        }
    }

    /// Writes the bytes in many small pieces, so `sink` should have a buffer.
    pub fn write_to(&self, mut sink: impl Write) -> io::Result<()> {
        match &self.0 {
            Form::Whole(bytes) => sink.write_all(bytes),
            Form::Sections(sections) => sections.pieces().try_for_each(|piece| sink.write_all(&piece)),
        }
    }
}

impl From<Vec<u8>> for Output {
    fn from(bytes: Vec<u8>) -> Self {
        Self(Form::Whole(bytes))
    }
}

impl From<Output> for Vec<u8> {
    fn from(output: Output) -> Self {
        match output.0 {
            Form::Whole(bytes) => bytes,
            Form::Sections(sections) => {
                let mut bytes = Self::with_capacity(sections.size());
                sections.pieces().for_each(|piece| bytes.extend_from_slice(&piece));
                bytes
            }
        }
    }
}

impl fmt::Debug for Output {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Output").field("size", &self.size()).finish_non_exhaustive()
    }
}
