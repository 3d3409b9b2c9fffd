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
const PEEKED_BITS: u32 = 57;

#[cold]
pub(super) fn damaged(what: impl std::fmt::Display) -> Error {
    Error::invalid(format_args!("the bitcode is damaged: {what}"))
}

/// A position in the file. Bits past its end read as zero, so that one check serves a whole record.
#[derive(Clone, Copy)]
pub(super) struct Bits<'a> {
    bytes: &'a [u8],
    next: usize,
    end: usize,
}

impl<'a> Bits<'a> {
    pub(super) fn new(bytes: &'a [u8]) -> Self {
        Self { bytes, next: 0, end: bytes.len().saturating_mul(8) }
    }

    /// The next bits, without consuming them. At least [`PEEKED_BITS`] of them are valid.
    #[inline(always)]
    fn peek(&self) -> u64 {
        let start = self.next / 8;
        let word = match self.bytes.get(start..start + 8).and_then(<[u8]>::first_chunk) {
            Some(&bytes) => u64::from_le_bytes(bytes),
            None => last_word(self.bytes, start),
        };
        word >> (self.next % 8)
    }

    /// `width` is at most 32.
    #[inline(always)]
    pub(super) fn fixed(&mut self, width: u32) -> u64 {
        let value = self.peek() & ((1 << width) - 1);
        self.next += width as usize;
        value
    }

    #[inline(always)]
    pub(super) fn variable(&mut self, width: u32) -> u64 {
        self.chunks(width, 1 << (width - 1))
    }

    #[inline(always)]
    fn chunks(&mut self, width: u32, more: u64) -> u64 {
        let mut chunk = self.fixed(width);
        if chunk & more == 0 {
            return chunk;
        }
        let (mut value, mut shift) = (chunk & !more, 0u32);
        while chunk & more != 0 {
            chunk = self.fixed(width);
            shift = shift.wrapping_add(width - 1);
            value |= (chunk & !more).wrapping_shl(shift);
        }
        value
    }

    /// As `variable(6)`. `word` holds at least the next 12 bits, and loses those that are taken.
    #[inline(always)]
    fn plain_number(&mut self, word: &mut u64) -> u64 {
        let (number, bits) = if *word & 0x20 == 0 {
            (*word & 0x1f, 6)
        } else if *word & 0x800 == 0 {
            (*word & 0x1f | *word >> 1 & 0x3e0, 12)
        } else {
            *word = self.peek();
            if *word & 0x2_0000 != 0 {
                let number = self.variable(6);
                *word = self.peek();
                return number;
            }
            (*word & 0x1f | *word >> 1 & 0x3e0 | *word >> 2 & 0x7c00, 18)
        };
        *word >>= bits;
        self.next += bits;
        number
    }

    /// Reads a record that has no abbreviation, and gives its code. `word` holds at least the next 24 bits.
    #[inline(always)]
    fn plain_record(&mut self, mut word: u64, record: &mut Record) -> Result<u64> {
        let (code, count) = (self.plain_number(&mut word), self.plain_number(&mut word));
        self.plain_numbers(record.resize(self.bounded(count)?));
        Ok(code)
    }

    #[inline(always)]
    fn plain_numbers(&mut self, numbers: &mut [u64]) {
        let mut word = 0;
        for (index, number) in numbers.iter_mut().enumerate() {
            if index % (PEEKED_BITS as usize / 12) == 0 {
                word = self.peek();
            }
            *number = self.plain_number(&mut word);
        }
    }

    /// Reads a record, and gives its code.
    #[inline(always)]
    fn abbreviated_record(&mut self, abbreviation: &Abbreviation, record: &mut Record<'a>) -> Result<u64> {
        let word = self.peek();
        match abbreviation.short {
            Some(Short { bits, more }) if word & more == 0 => {
                let fields = record.resize(abbreviation.fields.len()).iter_mut().zip(&abbreviation.fields);
                fields
                    .for_each(|(number, field)| *number = field.literal | word >> field.offset & field.mask);
                self.next += bits as usize;
                Ok(abbreviation.code.literal)
            }
            Some(_) => {
                self.fields(record.resize(abbreviation.fields.len()).iter_mut().zip(&abbreviation.fields));
                Ok(abbreviation.code.literal)
            }
            None => {
                let mut copy = *self;
                let code = copy.long_record(abbreviation, record);
                self.next = copy.next;
                code
            }
        }
    }

    #[inline(never)]
    fn long_record(&mut self, abbreviation: &Abbreviation, record: &mut Record<'a>) -> Result<u64> {
        let (code, count) =
            (abbreviation.code.decoded(self.field(&abbreviation.code)), abbreviation.fields.len());
        self.fields(record.resize(count).iter_mut().zip(&abbreviation.fields));
        if abbreviation.has_characters {
            let fields = record.resize(count).iter_mut().zip(&abbreviation.fields);
            fields.for_each(|(number, field)| *number = field.decoded(*number));
        }
        match &abbreviation.tail {
            Tail::None => {}
            Tail::Array(element) => {
                let len = self.variable(6);
                let numbers = &mut record.resize(count + self.bounded(len)?)[count..];
                match (element.width, element.more) {
                    (6, 1..) => self.plain_numbers(numbers),
                    _ => self.fields(numbers.iter_mut().map(|number| (number, element))),
                }
                if element.is_char6 {
                    numbers.iter_mut().for_each(|number| *number = element.decoded(*number));
                }
            }
            Tail::Blob => {
                let len = self.variable(6);
                self.align();
                let blob = self.split_off(len)?;
                record.blob = &blob.bytes[blob.next / 8..blob.end / 8];
                self.align();
            }
        }
        Ok(code)
    }

    #[inline(always)]
    fn field(&mut self, encoding: &Encoding) -> u64 {
        encoding.literal | self.chunks(encoding.width, encoding.more.into())
    }

    /// Reads a number in each encoding, with one peek for as many as it holds.
    #[inline(always)]
    fn fields<'f>(&mut self, fields: impl Iterator<Item = (&'f mut u64, &'f Encoding)>) {
        let (mut next, mut word, mut peeked_end) = (self.next, 0, 0);
        for (number, encoding) in fields {
            let end = next + encoding.width as usize;
            if end > peeked_end {
                (word, peeked_end) = (Self { next, ..*self }.peek(), next + PEEKED_BITS as usize);
            }
            if word & u64::from(encoding.more) == 0 {
                *number = encoding.literal | word & encoding.mask;
                (next, word) = (end, word >> encoding.width);
            } else {
                self.next = next;
                *number = self.field(encoding);
                (next, peeked_end) = (self.next, 0);
            }
        }
        self.next = next;
    }

    #[inline]
    pub(super) fn remaining(&self) -> usize {
        self.end.saturating_sub(self.next)
    }

    #[inline]
    pub(super) fn is_past_end(&self) -> bool {
        self.next > self.end
    }

    /// A count of things that follow, each of at least one bit.
    #[inline(always)]
    fn bounded(&self, count: u64) -> Result<usize> {
        if count <= self.remaining() as u64 { Ok(count as usize) } else { Err(cut_short()) }
    }

    fn align(&mut self) {
        self.next = self.next.next_multiple_of(32);
    }

    /// Moves past `len` bytes, and returns a position that ends where they do.
    fn split_off(&mut self, len: u64) -> Result<Self> {
        if self.is_past_end() || len > (self.remaining() / 8) as u64 {
            return Err(cut_short());
        }
        let part = Self { end: self.next + len as usize * 8, ..*self };
        self.next = part.end;
        Ok(part)
    }

    /// What follows [`entry::BLOCK`].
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
        let (&mut code, fields) = fields.split_first_mut()?;
        let short = Short::lay_out(code, fields).filter(|_| matches!(tail, Tail::None));
        let has_characters = fields.iter().any(|field| field.is_char6);
        Some(Abbreviation { code, short, has_characters, fields: (&*fields).into(), tail })
    }

    /// `None` for a literal.
    fn field_kind(&mut self) -> Option<u64> {
        (self.fixed(1) == 0).then(|| self.fixed(3))
    }

    fn encoding(&mut self, kind: Option<u64>) -> Option<Encoding> {
        const FIXED: u64 = 1;
        const VARIABLE: u64 = 2;
        const CHARACTER: u64 = 4;
        let plain = Encoding::default();
        let fixed = |width| Encoding { width, mask: (1 << width) - 1, ..plain };
        match kind {
            None => Some(Encoding { literal: self.variable(8), ..plain }),
            Some(CHARACTER) => Some(Encoding { is_char6: true, ..fixed(6) }),
            Some(kind) => match (kind, u32::try_from(self.variable(5)).ok()?) {
                (FIXED, width @ ..=32) | (VARIABLE, width @ 0) => Some(fixed(width)),
                (VARIABLE, width @ 2..=32) => Some(Encoding { more: 1 << (width - 1), ..fixed(width) }),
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
#[derive(Clone, Copy, Default)]
struct Encoding {
    /// The number itself, where it takes no bits.
    literal: u64,
    width: u32,
    /// The continuation bit, if the field is variable-width (VBR).
    more: u32,
    is_char6: bool,
    /// Ones in as many bits as it is wide.
    mask: u64,
    /// Where it is in a [`Short`] record.
    offset: u32,
}

impl Encoding {
    fn decoded(&self, bits: u64) -> u64 {
        if self.is_char6 { CHAR6[bits as usize % CHAR6.len()].into() } else { bits }
    }
}

/// The form that most abbreviated records take: no tail, each number in one chunk, and all within one peek.
#[derive(Clone, Copy)]
struct Short {
    bits: u32,
    /// The continuation bits of all the variable-width fields.
    more: u64,
}

impl Short {
    fn lay_out(code: Encoding, fields: &mut [Encoding]) -> Option<Self> {
        let mut short = (code.width == 0).then_some(Self { bits: 0, more: 0 })?;
        for field in fields {
            field.offset = short.bits;
            short.more |= u64::from(field.more) << short.bits;
            short.bits =
                Some(short.bits + field.width).filter(|&bits| bits <= PEEKED_BITS && !field.is_char6)?;
        }
        Some(short)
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
    short: Option<Short>,
    has_characters: bool,
    tail: Tail,
}

/// The abbreviations that every block of a kind starts with.
#[derive(Default)]
pub(super) struct BlockInfo([Vec<Abbreviation>; 32]);

impl BlockInfo {
    pub(super) fn read(&mut self, block: RawBlock) -> Result<()> {
        let mut cursor = Cursor { bits: block.bits, width: block.width, inherited: &[], local: Vec::new() };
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
        Cursor { bits: self.bits, width: self.width, inherited, local: Vec::new() }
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
            match cursor.next_inline(record)? {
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
    width: u32,
    inherited: &'info [Abbreviation],
    local: Vec<Abbreviation>,
}

impl<'a> Cursor<'a, '_> {
    pub(super) fn remaining_bits(&self) -> usize {
        self.bits.remaining()
    }

    /// Reads the next entry. A record's numbers go into `record`.
    pub(super) fn next(&mut self, record: &mut Record<'a>) -> Result<Entry<'a>> {
        self.next_inline(record)
    }

    /// As [`next`](Self::next), but inlined, for the loops that are hot enough for a call on each record to
    /// matter.
    #[inline(always)]
    pub(super) fn next_inline(&mut self, record: &mut Record<'a>) -> Result<Entry<'a>> {
        // A local copy stays in registers, as long as no closure borrows it.
        let mut bits = self.bits;
        let word = bits.peek();
        let id = word & ((1 << self.width) - 1);
        bits.next += self.width as usize;
        let index = id.wrapping_sub(entry::FIRST_ABBREVIATED) as usize;
        let code = if let Some(abbreviation) = self.inherited.get(index) {
            bits.abbreviated_record(abbreviation, record)?
        } else if id == entry::RECORD {
            bits.plain_record(word >> self.width, record)?
        } else {
            self.bits.next = bits.next;
            return self.rare_entry(id, record);
        };
        self.bits.next = bits.next;
        if bits.is_past_end() { Err(cut_short()) } else { Ok(Entry::Record(code)) }
    }

    #[inline(never)]
    fn rare_entry(&mut self, mut id: u64, record: &mut Record<'a>) -> Result<Entry<'a>> {
        while id == entry::ABBREVIATION {
            self.local.push(self.bits.abbreviation()?);
            id = self.bits.fixed(self.width);
        }
        let entry = match id {
            entry::END => Entry::End,
            entry::BLOCK => Entry::Block(self.bits.block()?),
            entry::RECORD => Entry::Record(self.bits.plain_record(self.bits.peek(), record)?),
            _ => {
                let index = (id - entry::FIRST_ABBREVIATED) as usize;
                let found =
                    self.inherited.get(index).or_else(|| self.local.get(index - self.inherited.len()));
                let abbreviation = found.ok_or_else(|| damaged("an abbreviation is not defined"))?;
                Entry::Record(self.bits.abbreviated_record(abbreviation, record)?)
            }
        };
        if self.bits.is_past_end() { Err(cut_short()) } else { Ok(entry) }
    }
}
