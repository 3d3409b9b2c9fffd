//! Keeps count of what a few bytes of input stand for: a splat, a shared list, an entry for each edge.

use std::sync::atomic::Ordering::Relaxed;

use crate::{Error, Module, Result, limits};

impl Module {
    /// Notes that something was spelled out as so many parts.
    #[inline]
    pub fn note_expansion(&self, parts: usize) {
        if parts > limits::SMALL_EXPANSION {
            self.expanded_parts.fetch_add(parts, Relaxed);
        }
    }

    /// Fails if what was noted has outgrown the input.
    #[inline]
    pub fn check_expansion(&self) -> Result<()> {
        if self.expanded_parts.load(Relaxed).saturating_sub(limits::EXPANDED_PARTS) / 8 > self.input_bytes {
            let limit = format_args!("{} parts beyond its own size", limits::EXPANDED_PARTS);
            return Err(Error::limit("what the input expands to", limit));
        }
        Ok(())
    }

    /// Notes an expansion, and checks the total.
    pub fn afford_expansion(&self, parts: usize) -> Result<()> {
        self.note_expansion(parts);
        self.check_expansion()
    }
}
