//! The system's allocator for small work, and mimalloc from the first large allocation on.
//!
//! mimalloc takes memory in huge pages. On libclc that halves the time, most of which was page faults. On one small
//! kernel, clearing the first huge pages takes 1.9 ms, against 2.7 ms for the whole run without them.

#![allow(unsafe_code, reason = "an allocator cannot be safe code, and the gain is measured above")]

use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use mimalloc::MiMalloc;

/// Reading an input of this size is what usually makes the switch.
const LARGE_BYTES: usize = 256 << 10;

#[global_allocator]
static ALLOCATOR: BySize = BySize { is_large: AtomicBool::new(false) };

struct BySize {
    is_large: AtomicBool,
}

impl BySize {
    #[inline]
    fn is_large_with(&self, layout: Layout) -> bool {
        if layout.size() >= LARGE_BYTES {
            self.is_large.store(true, Relaxed);
        }
        self.is_large.load(Relaxed)
    }

    /// Whoever has a block from mimalloc has also seen the switch, which came before the block was made.
    #[inline]
    fn is_mimallocs(&self, block: *mut u8) -> bool {
        // SAFETY: the function takes any address.
        self.is_large.load(Relaxed) && unsafe { mimalloc::sys::mi_any_heap_contains(block.cast()) }
    }
}

// SAFETY: each block goes back to the allocator that made it, with the caller's guarantees unchanged.
unsafe impl GlobalAlloc for BySize {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        unsafe { if self.is_large_with(layout) { MiMalloc.alloc(layout) } else { System.alloc(layout) } }
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        unsafe {
            if self.is_large_with(layout) {
                MiMalloc.alloc_zeroed(layout)
            } else {
                System.alloc_zeroed(layout)
            }
        }
    }

    #[inline]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        unsafe {
            if self.is_mimallocs(block) {
                MiMalloc.dealloc(block, layout)
            } else {
                System.dealloc(block, layout)
            }
        }
    }

    #[inline]
    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        unsafe {
            if self.is_mimallocs(block) {
                MiMalloc.realloc(block, layout, size)
            } else {
                System.realloc(block, layout, size)
            }
        }
    }
}
