//! What a lowered module tells the layer about its kernels.
//!
//! It is JSON, in one or more `OpString`s that nothing refers to, and the layer stores it in program binaries too. Its
//! version covers the [`layout`](super::layout) as well, since that is compiled into the kernels.

use llspv_grammar::{Opcode, instructions, read_words, split_string};
use serde::{Deserialize, Serialize};

const VERSION: u32 = 1;
/// Each string is this, its number, a colon, and a part of the text.
const PREFIX: &str = "llspv.record.";
/// Far below the most that one instruction holds.
const CHARACTERS_IN_PART: usize = 30_000;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub struct Record {
    /// The size of the buffer that holds the program-scope variables, if they were moved to one.
    pub variable_bytes: u64,
    /// The kernels that were added or may have changed. A command names a child by its place here.
    pub kernels: Vec<Kernel>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub struct Kernel {
    pub name: String,
    pub role: Role,
    /// Whether it uses an instruction of device-side enqueue, and so needs the queue's buffer.
    pub enqueues: bool,
    /// Its own, and then the hidden ones.
    pub parameters: Vec<Parameter>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Role {
    /// The application launches it, and sees no other kind.
    Application,
    /// It runs a block.
    Child,
    /// A child that stores a [`Delivery`](super::layout::Delivery).
    Delivery,
    /// It gives the variables their first values, in a buffer of zeros.
    Variables,
    Initializer,
    Finalizer,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Parameter {
    /// A number, a vector or a struct.
    Value,
    /// A pointer to global or constant memory.
    Buffer,
    /// An image or a pipe.
    Memory,
    Sampler,
    Local,
    /// A `queue_t`, which has become a `size_t` that is zero only for no queue.
    DeviceQueue,
    /// Hidden: one of the root's buffers, in order, or null. A captured pointer may point into it.
    Resident,
    /// Hidden: the queue's buffer.
    Queue,
    /// Hidden: the 32-bit offset of the block literal in the queue's buffer, which also identifies the command.
    Command,
    /// Hidden: the 32-bit offset of the [`Range`](super::layout::Range) that this launch is a piece of, or zero.
    WholeRange,
    /// Hidden: the buffer of program-scope variables.
    Variables,
}

impl Parameter {
    pub fn is_hidden(self) -> bool {
        matches!(self, Self::Resident | Self::Queue | Self::Command | Self::WholeRange | Self::Variables)
    }
}

#[derive(Debug, thiserror::Error)]
pub enum RecordError {
    #[error("the record of added kernels has version {0}, and this release of llspv reads up to {VERSION}")]
    Version(u32),
    #[error("the record of added kernels is damaged: {0}")]
    Damaged(String),
}

#[derive(Serialize, Deserialize)]
struct Versioned<T> {
    version: u32,
    #[serde(flatten)]
    rest: T,
}

impl Record {
    pub fn to_json(&self) -> String {
        serde_json::to_string(&Versioned { version: VERSION, rest: self }).expect("a record is plain data")
    }

    pub fn from_json(text: &[u8]) -> Result<Self, RecordError> {
        let damaged = |error: serde_json::Error| RecordError::Damaged(error.to_string());
        match serde_json::from_slice(text).map_err(damaged)? {
            Versioned { version: VERSION, rest } => serde_json::from_value(rest).map_err(damaged),
            Versioned { version, .. } => Err(RecordError::Version(version)),
        }
    }

    /// The record of a binary SPIR-V module. It is empty if nothing was lowered.
    pub fn of_module(spirv: &[u8]) -> Result<Self, RecordError> {
        let words = read_words(spirv).map_err(|error| RecordError::Damaged(error.message.to_string()))?;
        let before_code =
            instructions(&words).map_while(Result::ok).take_while(|it| it.opcode != Opcode::Function);
        let strings =
            before_code.filter(|it| it.opcode == Opcode::String).filter_map(|it| split_string(it.operands));
        let mut text = Vec::new();
        for (number, (part, _)) in strings.filter(|(string, _)| is_part(string)).enumerate() {
            let part = part.strip_prefix(format!("{PREFIX}{number}:").as_bytes());
            text.extend(part.ok_or_else(|| RecordError::Damaged("its parts are out of order".to_owned()))?);
        }
        if text.is_empty() { Ok(Self::default()) } else { Self::from_json(&text) }
    }

    pub(super) fn to_strings(&self) -> Vec<String> {
        let characters: Vec<char> = self.to_json().chars().collect();
        let parts = characters.chunks(CHARACTERS_IN_PART).map(String::from_iter);
        parts.enumerate().map(|(number, part)| format!("{PREFIX}{number}:{part}")).collect()
    }
}

pub(super) fn is_part(string: &[u8]) -> bool {
    string.starts_with(PREFIX.as_bytes())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Programs store their binaries, so this text must be read for ever.
    const VERSION_1: &str = r#"{"version":1,"variable-bytes":8,"kernels":[{"name":"k","role":"application","enqueues":true,"parameters":["buffer","device-queue","queue","command","whole-range","variables"]}]}"#;

    #[test]
    fn version_1_is_read_and_written() {
        let record = Record::from_json(VERSION_1.as_bytes()).unwrap();
        assert_eq!((record.variable_bytes, record.kernels[0].parameters[1]), (8, Parameter::DeviceQueue));
        assert_eq!(record.to_json(), VERSION_1);
    }

    #[test]
    fn a_later_version_is_named_whatever_it_holds() {
        assert!(matches!(Record::from_json(br#"{"version":2,"new":[]}"#), Err(RecordError::Version(2))));
    }
}
