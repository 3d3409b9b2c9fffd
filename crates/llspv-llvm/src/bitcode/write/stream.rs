//! The container: bits, blocks and records.
//!
//! Only text and blobs are abbreviated. Other records are a little larger for it, and quick to write.

use crate::bitcode::MAGIC;
use crate::bitcode::codes::entry;

/// The width of an entry's id in every block: enough for one abbreviation.
const WIDTH: u32 = 3;
const OUTERMOST_WIDTH: u32 = 2;
/// The most bits that can be written at once.
const WIDEST: u32 = 56;

#[derive(Default)]
pub(super) struct Stream {
    bytes: Vec<u8>,
    pending: Pending,
    /// Where each open block's length belongs.
    lengths: Vec<usize>,
    /// Whether it is the file, and not a part of a block.
    is_file: bool,
}

/// Fewer than 64 bits that wait for the rest of their word.
#[derive(Clone, Copy, Default)]
struct Pending {
    word: u64,
    bits: u32,
}

impl Pending {
    /// `width` is at most [`WIDEST`], and `value` fits in it.
    #[inline(always)]
    fn fixed(&mut self, value: u64, width: u32, bytes: &mut Vec<u8>) {
        self.word |= value << self.bits;
        self.bits += width;
        if self.bits >= u64::BITS {
            bytes.extend_from_slice(&self.word.to_le_bytes());
            self.bits -= u64::BITS;
            self.word = value >> (width - self.bits);
        }
    }

    /// A number in chunks of six bits.
    #[inline(always)]
    fn number(&mut self, mut number: u64, bytes: &mut Vec<u8>) {
        let (chunks, width) = loop {
            match number {
                ..0x20 => break (number, 6),
                0x20..0x400 => break (number & 0x1f | 0x20 | number >> 5 << 6, 12),
                0x400..0x8000 => {
                    break (number & 0x1f | (number & 0x3e0) << 1 | 0x820 | number >> 10 << 12, 18);
                }
                _ => self.fixed(number & 0x1f | 0x20, 6, bytes),
            }
            number >>= 5;
        };
        self.fixed(chunks, width, bytes);
    }
}

impl Stream {
    pub(super) fn with_magic(capacity: usize) -> Self {
        let mut bytes = Vec::with_capacity(capacity);
        bytes.extend_from_slice(MAGIC);
        Self { bytes, is_file: true, ..Self::default() }
    }

    pub(super) fn into_bytes(mut self) -> Vec<u8> {
        self.align();
        self.bytes
    }

    pub(super) fn reserve(&mut self, bytes: usize) {
        self.bytes.reserve(bytes);
    }

    /// Takes the whole blocks written so far.
    pub(super) fn take_blocks(&mut self) -> Vec<u8> {
        std::mem::take(&mut self.bytes)
    }

    /// Adds what another stream wrote. It must follow a block, since only those end on a word.
    pub(super) fn add_blocks(&mut self, blocks: &[u8]) {
        debug_assert_eq!(self.pending.bits, 0);
        self.bytes.extend_from_slice(blocks);
    }

    /// `width` is at most [`WIDEST`], and `value` fits in it.
    #[inline(always)]
    fn fixed(&mut self, value: u64, width: u32) {
        self.pending.fixed(value, width, &mut self.bytes);
    }

    #[inline(always)]
    pub(super) fn variable(&mut self, mut value: u64, width: u32) {
        let more = 1 << (width - 1);
        while value >= more {
            self.fixed(value & (more - 1) | more, width);
            value >>= width - 1;
        }
        self.fixed(value, width);
    }

    fn align(&mut self) {
        let Pending { word, bits } = std::mem::take(&mut self.pending);
        self.bytes.extend_from_slice(&word.to_le_bytes()[..bits.div_ceil(8) as usize]);
        self.bytes.resize(self.bytes.len().next_multiple_of(4), 0);
    }

    pub(super) fn begin_block(&mut self, id: u64) {
        self.fixed(
            entry::BLOCK,
            if self.is_file && self.lengths.is_empty() { OUTERMOST_WIDTH } else { WIDTH },
        );
        self.variable(id, 8);
        self.variable(WIDTH.into(), 4);
        self.align();
        self.lengths.push(self.bytes.len());
        self.bytes.extend([0; 4]);
    }

    pub(super) fn end_block(&mut self) {
        self.fixed(entry::END, WIDTH);
        self.align();
        let start = self.lengths.pop().expect("a block is open") + 4;
        let words = (self.bytes.len() - start) / 4;
        self.bytes[start - 4..start].copy_from_slice(&(words as u32).to_le_bytes());
    }

    pub(super) fn record(&mut self, code: u64, numbers: &[u64]) {
        self.record_of(code, numbers);
    }

    #[inline(always)]
    pub(super) fn record_of(&mut self, code: u64, numbers: impl AsRef<[u64]>) {
        let numbers = numbers.as_ref();
        // A local copy stays in registers.
        let (mut pending, bytes) = (self.pending, &mut self.bytes);
        match (code, numbers.len() as u64) {
            (..0x20, count @ ..0x20) => {
                pending.fixed(entry::RECORD | (code | count << 6) << WIDTH, WIDTH + 12, bytes)
            }
            (_, count) => {
                pending.fixed(entry::RECORD, WIDTH, bytes);
                pending.number(code, bytes);
                pending.number(count, bytes);
            }
        }
        for &number in numbers {
            pending.number(number, bytes);
        }
        self.pending = pending;
    }

    /// A record of some numbers and then bytes.
    pub(super) fn text_record(&mut self, code: u64, numbers: &[u64], text: &[u8]) {
        let all: smallvec::SmallVec<[u64; 64]> =
            numbers.iter().copied().chain(text.iter().map(|&byte| byte.into())).collect();
        self.record(code, &all);
    }

    /// Defines the block's abbreviation: a code and `count` numbers, and then the given encodings.
    fn abbreviation(&mut self, count: usize, tail: &[(u64, Option<u64>)]) {
        const VARIABLE: (u64, Option<u64>) = (2, Some(6));
        self.fixed(entry::ABBREVIATION, WIDTH);
        self.variable((1 + count + tail.len()) as u64, 5);
        for &(encoding, width) in std::iter::repeat_n(&VARIABLE, 1 + count).chain(tail) {
            self.fixed(encoding << 1, 4);
            width.into_iter().for_each(|width| self.variable(width, 5));
        }
    }

    #[inline]
    fn abbreviated(&mut self, code: u64, numbers: &[u64], len: usize) {
        self.fixed(entry::FIRST_ABBREVIATED, WIDTH);
        [code].iter().chain(numbers).chain(&[len as u64]).for_each(|&number| self.variable(number, 6));
    }

    /// Prepares a block for [`name`](Self::name).
    pub(super) fn abbreviate_names(&mut self) {
        const ARRAY_OF_BYTES: [(u64, Option<u64>); 2] = [(3, None), (1, Some(8))];
        self.abbreviation(1, &ARRAY_OF_BYTES);
    }

    #[inline]
    pub(super) fn name(&mut self, code: u64, number: u64, name: &[u8]) {
        self.abbreviated(code, &[number], name.len());
        for bytes in name.chunks(WIDEST as usize / 8) {
            self.fixed(
                bytes.iter().rfold(0, |word, &byte| word << 8 | u64::from(byte)),
                8 * bytes.len() as u32,
            );
        }
    }

    /// A block can have one such record.
    pub(super) fn blob_record(&mut self, code: u64, numbers: &[u64], blob: &[u8]) {
        const BLOB: (u64, Option<u64>) = (5, None);
        self.abbreviation(numbers.len(), &[BLOB]);
        self.abbreviated(code, numbers, blob.len());
        self.align();
        self.bytes.extend_from_slice(blob);
        self.align();
    }
}
