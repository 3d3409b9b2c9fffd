//! One record, and a cursor over its fields.

use llspv_ir::{Error, Result};

use super::stream::damaged;

/// The contents of one record after another.
#[derive(Default)]
pub(super) struct Record<'a> {
    /// The buffer is reused and never shrinks, so the record may be only a prefix of it.
    buffer: Vec<u64>,
    len: usize,
    pub blob: &'a [u8],
}

impl Record<'_> {
    #[inline]
    pub(super) fn fields(&self) -> Fields<'_> {
        Fields(&self.buffer[..self.len])
    }

    #[inline(always)]
    pub(super) fn resize(&mut self, len: usize) -> &mut [u64] {
        if self.buffer.len() < len {
            self.buffer.resize(len, 0);
        }
        self.len = len;
        &mut self.buffer[..len]
    }
}

/// The numbers of a record that have not been taken yet.
#[derive(Clone, Copy)]
pub(super) struct Fields<'r>(pub &'r [u64]);

/// A name, which seldom needs the heap.
pub(super) type Text = smallvec::SmallVec<[u8; 64]>;

impl<'r> Fields<'r> {
    #[inline]
    pub(super) fn optional(&mut self) -> Option<u64> {
        self.0.split_off_first().copied()
    }

    #[inline]
    pub(super) fn next(&mut self) -> Result<u64> {
        self.optional().ok_or_else(too_short)
    }

    /// A number that old releases leave out.
    #[inline]
    pub(super) fn or_zero(&mut self) -> u64 {
        self.optional().unwrap_or(0)
    }

    pub(super) fn take(&mut self, count: u64) -> Result<Self> {
        usize::try_from(count)
            .ok()
            .and_then(|count| self.0.split_off(..count))
            .map(Self)
            .ok_or_else(too_short)
    }

    #[inline]
    pub(super) fn len(self) -> usize {
        self.0.len()
    }

    #[inline]
    pub(super) fn is_empty(self) -> bool {
        self.0.is_empty()
    }

    /// The rest, as bytes.
    #[inline]
    pub(super) fn text(self) -> Text {
        self.0.iter().map(|&byte| byte as u8).collect()
    }

    /// Skips a range of integers of the given width.
    pub(super) fn skip_range(&mut self, bits: u64) -> Result<()> {
        let words = if bits > 64 { self.next().map(|both| (both >> 32) + (both & 0xffff_ffff))? } else { 2 };
        self.take(words).map(drop)
    }
}

#[cold]
fn too_short() -> Error {
    damaged("a record is too short")
}

/// Looks up a number from a record in a table.
#[inline]
pub(super) fn lookup<T: Copy>(table: &[T], index: u64, what: &str) -> Result<T> {
    match usize::try_from(index).ok().and_then(|index| table.get(index)) {
        Some(&found) => Ok(found),
        None => Err(missing(what, index)),
    }
}

#[cold]
pub(super) fn missing(what: &str, index: u64) -> Error {
    damaged(format_args!("there is no {what} numbered {index}"))
}
