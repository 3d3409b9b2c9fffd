//! The container: bits, abbreviations, blocks and records.
//!
//! A block states its length, so each is a value of its own that can be read later, or never.

use llspv_ir::limits::ABBREVIATION_FIELDS;
use llspv_ir::{Error, Result};

use super::record::Record;
use crate::bitcode::codes::{entry, info};

/// The characters that fit in six bits.
const CHAR6: &[u8; 64] = b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._";

/// How many bits one load of eight bytes is sure to give, whichever bit of the first byte the position is at.
const LOADED_BITS: u32 = 57;

#[cold]
pub(super) fn damaged(what: impl std::fmt::Display) -> Error {
    Error::invalid(format_args!("the bitcode is damaged: {what}"))
}

/// A position in the file. Bits past its end read as zero, so that one check serves a whole record.
#[derive(Clone, Copy)]
pub(super) struct Bits<'a> {
    bytes: &'a [u8],
    /// The next bits, the first lowest, and how many they are.
    word: u64,
    held: u32,
    /// Where they end.
    held_end: usize,
    end: usize,
}

impl<'a> Bits<'a> {
    pub(super) fn new(bytes: &'a [u8]) -> Self {
        Self { bytes, word: 0, held: 0, held_end: 0, end: bytes.len().saturating_mul(8) }
    }

    #[inline(always)]
    fn position(&self) -> usize {
        self.held_end - self.held as usize
    }

    fn seek(&mut self, position: usize) {
        (self.held, self.held_end) = (0, position);
    }

    /// A word that starts with the next `width` bits, which it does not consume.
    #[inline(always)]
    fn peek(&mut self, width: u32) -> u64 {
        if self.held < width {
            let (position, start) = (self.position(), self.position() / 8);
            let word = match self.bytes.get(start..start + 8).and_then(<[u8]>::first_chunk) {
                Some(&bytes) => u64::from_le_bytes(bytes),
                None => last_word(self.bytes, start),
            };
            (self.word, self.held) = (word >> (position % 8), LOADED_BITS);
            self.held_end = position + LOADED_BITS as usize;
        }
        self.word
    }

    /// Consumes bits that have been peeked at.
    #[inline(always)]
    fn skip(&mut self, width: u32) {
        self.word >>= width;
        self.held -= width;
    }

    /// The next `width` bits, less those that are not in `mask`.
    #[inline(always)]
    fn masked(&mut self, width: u32, mask: u64) -> u64 {
        let value = self.peek(width) & mask;
        self.skip(width);
        value
    }

    /// `width` is at most 32.
    #[inline(always)]
    pub(super) fn fixed(&mut self, width: u32) -> u64 {
        self.masked(width, (1 << width) - 1)
    }

    #[inline(always)]
    pub(super) fn variable(&mut self, width: u32) -> u64 {
        self.field(&Encoding::variable(width))
    }

    #[inline(always)]
    fn field(&mut self, &Encoding { literal, width, mask, more, .. }: &Encoding) -> u64 {
        let mut chunk = self.masked(width, mask);
        if chunk & more == 0 {
            return literal | chunk;
        }
        let (mut value, mut shift) = (chunk ^ more, 0u32);
        while chunk & more != 0 {
            chunk = self.masked(width, mask);
            shift = shift.wrapping_add(width - 1);
            value |= (chunk & !more).wrapping_shl(shift);
        }
        value
    }

    /// As `variable(6)`, and quicker for a number of up to three chunks.
    #[inline(always)]
    fn plain_number(&mut self) -> u64 {
        let word = self.peek(18);
        if word & 0x20 == 0 {
            self.skip(6);
            word & 0x1f
        } else if word & 0x800 == 0 {
            self.skip(12);
            word & 0x1f | word >> 1 & 0x3e0
        } else if word & 0x2_0000 == 0 {
            self.skip(18);
            word & 0x1f | word >> 1 & 0x3e0 | word >> 2 & 0x7c00
        } else {
            self.variable(6)
        }
    }

    /// Reads a record that has no abbreviation, and gives its code.
    #[inline(always)]
    fn plain_record(&mut self, record: &mut Record) -> Result<u64> {
        let (code, count) = (self.plain_number(), self.plain_number());
        for number in record.resize(self.bounded(count)?) {
            *number = self.plain_number();
        }
        Ok(code)
    }

    /// Reads a record, and gives its code.
    #[inline(always)]
    fn abbreviated_record(&mut self, abbreviation: &Abbreviation, record: &mut Record<'a>) -> Result<u64> {
        let Abbreviation { code, fields, is_simple, .. } = abbreviation;
        if *is_simple {
            for (number, field) in record.resize(fields.len()).iter_mut().zip(fields) {
                *number = self.field(field);
            }
            return Ok(code.literal);
        }
        self.complex_record(abbreviation, record)
    }

    #[inline(never)]
    fn complex_record(&mut self, abbreviation: &Abbreviation, record: &mut Record<'a>) -> Result<u64> {
        let Abbreviation { code, fields, tail, .. } = abbreviation;
        let code = code.decoded(self.field(code));
        for (number, field) in record.resize(fields.len()).iter_mut().zip(fields) {
            *number = field.decoded(self.field(field));
        }
        match tail {
            Tail::None => {}
            Tail::Array(element) => {
                let len = self.plain_number();
                let numbers = &mut record.resize(fields.len() + self.bounded(len)?)[fields.len()..];
                match (element.width, element.more) {
                    (6, 1..) => numbers.iter_mut().for_each(|number| *number = self.plain_number()),
                    _ => numbers.iter_mut().for_each(|number| *number = element.decoded(self.field(element))),
                }
            }
            Tail::Blob => record.blob = self.blob()?,
        }
        Ok(code)
    }

    fn blob(&mut self) -> Result<&'a [u8]> {
        let len = self.variable(6);
        self.align();
        let blob = self.split_off(len)?;
        self.align();
        Ok(&blob.bytes[blob.position() / 8..blob.end / 8])
    }

    #[inline]
    pub(super) fn remaining(&self) -> usize {
        self.end.saturating_sub(self.position())
    }

    #[inline]
    pub(super) fn is_past_end(&self) -> bool {
        self.position() > self.end
    }

    /// A count of things that follow, each of at least one bit.
    #[inline(always)]
    fn bounded(&self, count: u64) -> Result<usize> {
        // A small count can do no harm before the record's end is checked.
        if count < 32 || count <= self.remaining() as u64 { Ok(count as usize) } else { Err(cut_short()) }
    }

    fn align(&mut self) {
        self.seek(self.position().next_multiple_of(32));
    }

    /// Moves past `len` bytes, and returns a position that ends where they do.
    fn split_off(&mut self, len: u64) -> Result<Self> {
        if self.is_past_end() || len > (self.remaining() / 8) as u64 {
            return Err(cut_short());
        }
        let part = Self { end: self.position() + len as usize * 8, ..*self };
        self.seek(part.end);
        Ok(part)
    }

    /// What follows [`entry::BLOCK`].
    #[inline(never)]
    pub(super) fn block(&mut self) -> Result<RawBlock<'a>> {
        let (id, width) = (self.variable(8), self.variable(4));
        self.align();
        let words = self.fixed(32);
        match width {
            1..=32 => Ok(RawBlock { id, width: width as u32, bits: self.split_off(words * 4)? }),
            _ => Err(damaged("a block's entries have no valid width")),
        }
    }

    /// What follows [`entry::ABBREVIATION`].
    #[cold]
    fn abbreviation(&mut self) -> Result<Abbreviation> {
        match self.variable(5) {
            count @ ..=ABBREVIATION_FIELDS => {
                self.abbreviation_fields(count).ok_or_else(|| damaged("an abbreviation is malformed"))
            }
            _ => Err(Error::limit("the number of fields in an abbreviation", ABBREVIATION_FIELDS)),
        }
    }

    fn abbreviation_fields(&mut self, mut left: u64) -> Option<Abbreviation> {
        const ARRAY: u64 = 3;
        const BLOB: u64 = 5;
        let (mut fields, mut tail) = (Vec::new(), Tail::None);
        while left > 0 {
            left -= 1;
            match (self.field_kind(), left) {
                // With elements of zero width, a few bits of input could describe an array of any length.
                (Some(ARRAY), 1) => {
                    let kind = self.field_kind();
                    (tail, left) = (Tail::Array(self.encoding(kind).filter(|element| element.width > 0)?), 0);
                }
                (Some(BLOB), 0) => tail = Tail::Blob,
                (kind, _) => fields.push(self.encoding(kind)?),
            }
        }
        let (&code, fields) = fields.split_first()?;
        let is_simple =
            code.width == 0 && matches!(tail, Tail::None) && fields.iter().all(|field| !field.is_char6);
        Some(Abbreviation { code, fields: fields.into(), tail, is_simple })
    }

    /// `None` for a literal.
    fn field_kind(&mut self) -> Option<u64> {
        (self.fixed(1) == 0).then(|| self.fixed(3))
    }

    fn encoding(&mut self, kind: Option<u64>) -> Option<Encoding> {
        const FIXED: u64 = 1;
        const VARIABLE: u64 = 2;
        const CHARACTER: u64 = 4;
        match kind {
            None => Some(Encoding { literal: self.variable(8), ..Encoding::fixed(0) }),
            Some(CHARACTER) => Some(Encoding { is_char6: true, ..Encoding::fixed(6) }),
            Some(kind) => match (kind, u32::try_from(self.variable(5)).ok()?) {
                (FIXED, width @ ..=32) | (VARIABLE, width @ 0) => Some(Encoding::fixed(width)),
                (VARIABLE, width @ 2..=32) => Some(Encoding::variable(width)),
                _ => None,
            },
        }
    }
}

#[cold]
fn last_word(bytes: &[u8], start: usize) -> u64 {
    bytes.get(start..).unwrap_or_default().iter().rev().fold(0, |word, &byte| word << 8 | u64::from(byte))
}

#[cold]
fn cut_short() -> Error {
    Error::invalid("the bitcode is cut short, or a length in it is damaged")
}

/// How an abbreviation encodes one field. It is a struct rather than an enum, so that reading a field seldom needs
/// a branch.
#[derive(Clone, Copy)]
struct Encoding {
    /// The number itself, where it takes no bits.
    literal: u64,
    width: u32,
    /// Ones in as many bits as it is wide.
    mask: u64,
    /// The continuation bit, if the field is variable-width (VBR).
    more: u64,
    is_char6: bool,
}

impl Encoding {
    #[inline(always)]
    fn fixed(width: u32) -> Self {
        Self { literal: 0, width, mask: (1 << width) - 1, more: 0, is_char6: false }
    }

    #[inline(always)]
    fn variable(width: u32) -> Self {
        Self { more: 1 << (width - 1), ..Self::fixed(width) }
    }

    #[inline(always)]
    fn decoded(&self, bits: u64) -> u64 {
        if self.is_char6 { CHAR6[bits as usize % CHAR6.len()].into() } else { bits }
    }
}

/// What may follow an abbreviation's single numbers.
#[derive(Clone, Copy)]
enum Tail {
    None,
    Array(Encoding),
    Blob,
}

struct Abbreviation {
    code: Encoding,
    fields: Box<[Encoding]>,
    tail: Tail,
    /// Whether it is as most are: with a literal code, no characters and no tail.
    is_simple: bool,
}

/// The abbreviations that every block of a kind starts with.
#[derive(Default)]
pub(super) struct BlockInfo([Vec<Abbreviation>; 32]);

impl BlockInfo {
    pub(super) fn read(&mut self, block: RawBlock) -> Result<()> {
        let mut cursor = block.open_with(&[]);
        let mut record = Record::default();
        let mut subject = usize::MAX;
        loop {
            let entry = cursor.next(&mut record)?;
            match self.0.get_mut(subject) {
                Some(abbreviations) => abbreviations.append(&mut cursor.local),
                None => cursor.local.clear(),
            }
            match entry {
                Entry::End => return Ok(()),
                Entry::Record(info::SET_BLOCK) => {
                    subject = record.fields().next()?.try_into().unwrap_or(usize::MAX)
                }
                _ => {}
            }
        }
    }
}

/// A block that has not been read.
#[derive(Clone, Copy)]
pub(super) struct RawBlock<'a> {
    pub id: u64,
    width: u32,
    bits: Bits<'a>,
}

impl<'a> RawBlock<'a> {
    pub(super) fn open<'info>(self, info: &'info BlockInfo) -> Cursor<'a, 'info> {
        let inherited =
            usize::try_from(self.id).ok().and_then(|id| info.0.get(id)).map_or(&[][..], |list| list);
        self.open_with(inherited)
    }

    fn open_with<'info>(self, inherited: &'info [Abbreviation]) -> Cursor<'a, 'info> {
        Cursor { bits: self.bits, id: Encoding::fixed(self.width), inherited, local: Vec::new() }
    }

    pub(super) fn bits(self) -> usize {
        self.bits.remaining()
    }

    /// Calls `visit` on each record with its code, and skips inner blocks.
    #[inline]
    pub(super) fn for_each_record(
        self,
        info: &BlockInfo,
        record: &mut Record<'a>,
        mut visit: impl FnMut(u64, &Record<'a>) -> Result<()>,
    ) -> Result<()> {
        let mut cursor = self.open(info);
        loop {
            match cursor.next(record)? {
                Entry::Record(code) => visit(code, record)?,
                Entry::Block(_) => {}
                Entry::End => return Ok(()),
            }
        }
    }
}

pub(super) enum Entry<'a> {
    Record(u64),
    Block(RawBlock<'a>),
    End,
}

/// A block being read.
pub(super) struct Cursor<'a, 'info> {
    bits: Bits<'a>,
    /// That of an entry's id.
    id: Encoding,
    inherited: &'info [Abbreviation],
    local: Vec<Abbreviation>,
}

impl<'a> Cursor<'a, '_> {
    pub(super) fn remaining_bits(&self) -> usize {
        self.bits.remaining()
    }

    /// Reads the next entry. A record's numbers go into `record`.
    #[inline(always)]
    pub(super) fn next(&mut self, record: &mut Record<'a>) -> Result<Entry<'a>> {
        let Self { bits, inherited, local, .. } = self;
        let entry = loop {
            match bits.masked(self.id.width, self.id.mask) {
                entry::RECORD => break Entry::Record(bits.plain_record(record)?),
                id @ entry::FIRST_ABBREVIATED.. => {
                    let index = (id - entry::FIRST_ABBREVIATED) as usize;
                    let found = inherited.get(index).or_else(|| local.get(index - inherited.len()));
                    let abbreviation = found.ok_or_else(|| damaged("an abbreviation is not defined"))?;
                    break Entry::Record(bits.abbreviated_record(abbreviation, record)?);
                }
                entry::ABBREVIATION => local.push(bits.abbreviation()?),
                entry::BLOCK => break Entry::Block(bits.block()?),
                entry::END => break Entry::End,
            }
        };
        if bits.is_past_end() { Err(cut_short()) } else { Ok(entry) }
    }
}
