//! The handles that kernels may give to new events.

use llspv::emulation::layout::{EVENT_COUNT, FREE_EVENTS, bytes};

/// Keeps a handle short of `CLK_NULL_EVENT`, which has every bit set.
const REUSES: u32 = 1 << 16;

/// Belongs to one buffer.
pub struct Handles {
    /// A copy of the buffer's stack.
    stack: Vec<u32>,
    /// Free, but not on the stack yet.
    returned: Vec<u32>,
}

impl Default for Handles {
    fn default() -> Self {
        Self { stack: Vec::new(), returned: (EVENT_COUNT..2 * EVENT_COUNT).rev().collect() }
    }
}

impl Handles {
    pub(super) fn height(&self) -> usize {
        self.stack.len()
    }

    /// A write that puts the returned handles on the stack. It costs as much as a launch, so a few can wait.
    pub(super) fn refill(&mut self) -> Option<(u32, Vec<u8>)> {
        (self.returned.len() > self.stack.len() / 16).then(|| {
            let top = FREE_EVENTS + self.stack.len() as u32 * bytes::<u32>();
            let write = (top, bytemuck::cast_slice(&self.returned).to_vec());
            self.stack.append(&mut self.returned);
            write
        })
    }

    /// The handles that kernels took, if they left the stack at this height.
    pub(super) fn take_down_to(&mut self, height: usize) -> Vec<u32> {
        self.stack.split_off(height)
    }

    /// The place gets a new handle, so that the old one names no event.
    pub(super) fn give_back(&mut self, handle: u32) {
        let (uses, place) = (handle / EVENT_COUNT, handle % EVENT_COUNT);
        self.returned.push((uses % REUSES + 1) * EVENT_COUNT + place);
    }
}
