//! The binary form: a header, then instructions that each open with their length and opcode.

use crate::{Error, Opcode, Version};
use std::borrow::Cow;
use std::ffi::CStr;

pub const MAGIC: u32 = 0x0723_0203;
pub const HEADER_WORDS: usize = 5;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Header {
    pub version: Version,
    /// The producer's registered number in the high half, and its own version in the low.
    pub generator: u32,
    /// Every id is less than this.
    pub bound: u32,
}

impl Header {
    pub fn parse(words: &[u32]) -> Result<Self, Error> {
        let &[magic, version, generator, bound, _schema, ..] = words else {
            return Err(Error::at_word(words.len(), "the module ends inside its header"));
        };
        if magic != MAGIC {
            return Err(Error::at_word(0, format!("{magic:#010x} is not SPIR-V's magic number")));
        }
        let Some(version) = Version::from_word(version) else {
            let [_, major, minor, _] = version.to_be_bytes();
            let message = format!(
                "unknown SPIR-V version {major}.{minor} ({version:#010x}); llspv reads 1.0 to {}",
                Version::LATEST
            );
            return Err(Error::at_word(1, message));
        };
        Ok(Self { version, generator, bound })
    }

    pub fn words(self) -> [u32; HEADER_WORDS] {
        [MAGIC, self.version.word(), self.generator, self.bound, 0]
    }
}

/// The words of a binary module of either byte order, borrowed when they can be.
pub(crate) fn words_of(bytes: &[u8]) -> Result<Cow<'_, [u32]>, Error> {
    let (chunks, []) = bytes.as_chunks::<4>() else {
        return Err(Error::at_word(bytes.len() / 4, "the module ends in the middle of a word"));
    };
    let native = chunks.iter().map(|chunk| u32::from_ne_bytes(*chunk));
    Ok(if bytes.starts_with(&MAGIC.to_ne_bytes()) {
        bytemuck::try_cast_slice(bytes).map_or_else(|_| native.collect(), Cow::Borrowed)
    } else {
        native.map(u32::swap_bytes).collect()
    })
}

/// Words as they are stored in a file: little-endian on every host.
#[inline]
pub fn bytes_of(words: &[u32]) -> Cow<'_, [u8]> {
    if cfg!(target_endian = "little") {
        Cow::Borrowed(bytemuck::cast_slice(words))
    } else {
        words.iter().flat_map(|word| word.to_le_bytes()).collect()
    }
}

/// The word that opens an instruction of `length` words in all, if that is not too long.
#[inline]
pub fn first_word(opcode: Opcode, length: usize) -> Option<u32> {
    Some(u32::from(u16::try_from(length).ok()?) << 16 | opcode as u32)
}

/// A literal string with its terminator. A string cannot hold a zero byte, so it ends at the first.
#[inline]
pub fn string_words(text: &[u8]) -> impl Iterator<Item = u32> {
    let text = CStr::from_bytes_until_nul(text).map_or(text, CStr::to_bytes);
    let (whole, rest) = text.as_chunks::<4>();
    let last = rest.iter().rev().fold(0, |word, &byte| word << 8 | u32::from(byte));
    whole.iter().map(|chunk| u32::from_le_bytes(*chunk)).chain([last])
}

pub fn push_string(words: &mut Vec<u32>, text: &[u8]) {
    words.extend(string_words(text));
}

/// The literal string at the start of `words` and the words after it, unless it lacks a terminator.
pub fn split_string(words: &[u32]) -> Option<(Cow<'_, [u8]>, &[u32])> {
    let zero_in = |word: &u32| word.to_le_bytes().iter().position(|&byte| byte == 0);
    let length = words.iter().enumerate().find_map(|(index, word)| Some(4 * index + zero_in(word)?))?;
    let (string, rest) = words.split_at(length / 4 + 1);
    let text = if cfg!(target_endian = "little") {
        Cow::Borrowed(&bytemuck::cast_slice(string)[..length])
    } else {
        string.iter().flat_map(|word| word.to_le_bytes()).take(length).collect()
    };
    Some((text, rest))
}

/// The literal string at the start of `words`, to look up or to show. One without a terminator is empty.
pub fn string_at(words: &[u32]) -> String {
    String::from_utf8_lossy(&split_string(words).unwrap_or_default().0).into_owned()
}

#[derive(Clone, Copy, Debug)]
pub struct Instruction<'a> {
    /// The index of the instruction's first word in the module.
    pub offset: usize,
    pub opcode: Opcode,
    /// Zero, which is no id, if the opcode has none.
    pub result_type: u32,
    /// Zero, which is no id, if the opcode has none.
    pub result: u32,
    /// The words after the result type and id.
    pub operands: &'a [u32],
}

/// The instructions after a module's header. They end with the first error.
pub fn instructions(module: &[u32]) -> Instructions<'_> {
    Instructions::at(module, HEADER_WORDS)
}

#[derive(Clone)]
pub struct Instructions<'a> {
    module: &'a [u32],
    offset: usize,
}

impl<'a> Instructions<'a> {
    /// Resumes at the [`offset`](Instruction::offset) of an instruction.
    pub fn at(module: &'a [u32], offset: usize) -> Self {
        Self { module, offset }
    }

    /// The index of the next instruction's first word.
    pub fn offset(&self) -> usize {
        self.offset
    }

    /// The next instruction, unless it is faulty. This is quicker than [`next`](Iterator::next).
    #[inline(always)]
    pub fn next_sound(&mut self) -> Option<Instruction<'a>> {
        self.decode(*self.module.get(self.offset)?)
    }

    #[inline(always)]
    fn decode(&mut self, first: u32) -> Option<Instruction<'a>> {
        let (offset, end) = (self.offset, self.offset + (first >> 16) as usize);
        let (opcode, result_words) = Opcode::decode(first as u16)?;
        let (result_type, result, operands) = match (result_words, self.module.get(offset + 1..end)?) {
            (2, &[result_type, result, ref operands @ ..]) => (result_type, result, operands),
            (0, operands) => (0, 0, operands),
            (1, &[result, ref operands @ ..]) => (0, result, operands),
            _ => return None,
        };
        self.offset = end;
        Some(Instruction { offset, opcode, result_type, result, operands })
    }

    #[cold]
    fn fail(&mut self, first: u32) -> Error {
        let offset = std::mem::replace(&mut self.offset, self.module.len());
        let length = (first >> 16) as usize;
        let message = match Opcode::from_word(first & 0xffff) {
            _ if length == 0 => "an instruction has a length of zero".to_owned(),
            None => format!("unknown opcode {}", first & 0xffff),
            Some(opcode) if offset + length > self.module.len() => format!("the module ends inside {opcode}"),
            Some(opcode) => format!("{opcode} lacks its result id"),
        };
        Error::at_word(offset, message)
    }
}

impl<'a> Iterator for Instructions<'a> {
    type Item = Result<Instruction<'a>, Error>;

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        let first = *self.module.get(self.offset)?;
        Some(self.decode(first).ok_or_else(|| self.fail(first)))
    }
}
