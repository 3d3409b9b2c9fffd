//! The program's allocator: it hands out one block after another, and each thread reuses freed blocks by size.
//!
//! A translation is short, and [fresh memory](fresh) is its largest single cost. mimalloc spreads its blocks over more
//! of it, a third more for libclc, and adds to every start.

#![allow(unsafe_code, reason = "an allocator cannot be safe code, and the gain is measured above")]

mod fresh;

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::ptr::{self, null_mut};

pub use fresh::clear_ahead;
use fresh::with_huge_pages;

/// Every block is aligned to this, and is a multiple of it.
const GRAIN: usize = 16;
/// The system's allocator has the larger blocks, so that they go back to it when they are freed.
const LARGEST: usize = 64 << 20;
const CLASSES: usize = class_of(LARGEST).0 + 1;
/// The least fresh memory that a thread takes at once.
const SLAB: usize = 32 << 10;

#[global_allocator]
static ALLOCATOR: Packed = Packed;

struct Packed;

struct Heap {
    /// The start and the size of what is left of the block that others are being cut from.
    slab: Cell<(*mut u8, usize)>,
    /// The freed blocks of each class. Each holds the address of the next.
    free: [Cell<*mut u8>; CLASSES],
}

thread_local! {
    static HEAP: Heap = const {
        Heap { slab: Cell::new((null_mut(), 0)), free: [const { Cell::new(null_mut()) }; _] }
    };
}

/// The number and the size of the least class that holds `size` bytes. There are four to each doubling.
#[inline]
const fn class_of(size: usize) -> (usize, usize) {
    let last_grain = (size - 1) / GRAIN;
    let shift = (last_grain | 4).ilog2() as usize - 2;
    (4 * shift + (last_grain >> shift), (((last_grain >> shift) + 1) << shift) * GRAIN)
}

const fn size_of_class(class: usize) -> usize {
    GRAIN * if class < 4 { class + 1 } else { (class % 4 + 5) << (class / 4 - 1) }
}

#[inline]
fn is_packed(size: usize, align: usize) -> bool {
    size <= LARGEST && align <= GRAIN
}

impl Heap {
    #[inline]
    fn take(&self, size: usize) -> *mut u8 {
        let (class, size) = class_of(size);
        self.reuse(class).unwrap_or_else(|| {
            if self.slab.get().1 < size {
                self.replace_slab(class);
            }
            let (start, left) = self.slab.get();
            if !start.is_null() {
                self.slab.set((start.wrapping_add(size), left - size));
            }
            start
        })
    }

    #[inline]
    fn reuse(&self, class: usize) -> Option<*mut u8> {
        let block = Some(self.free[class].get()).filter(|block| !block.is_null())?;
        // SAFETY: `give_back` wrote this, and nobody has had the block since.
        self.free[class].set(unsafe { block.cast::<*mut u8>().read() });
        Some(block)
    }

    /// Finds room for a block of `class`, best of all in a larger one that was freed.
    #[cold]
    fn replace_slab(&self, class: usize) {
        let freed =
            (class + 1..CLASSES).find_map(|larger| Some((self.reuse(larger)?, size_of_class(larger))));
        let (start, size) = freed.unwrap_or_else(|| {
            let size = size_of_class(class).max(SLAB);
            (fresh::take(size), size)
        });
        let (old, left) = self.slab.replace((start, if start.is_null() { 0 } else { size }));
        if let Some(held) = class_of(left + 1).0.checked_sub(1) {
            // SAFETY: nobody has what was left, and it holds a block of that class.
            unsafe { self.give_back(old, size_of_class(held)) }
        }
    }

    /// Another thread may have taken the block.
    #[inline]
    unsafe fn give_back(&self, block: *mut u8, size: usize) {
        // SAFETY: the caller is done with the block, which is large and aligned enough for an address.
        unsafe { block.cast::<*mut u8>().write(self.free[class_of(size).0].replace(block)) }
    }
}

// SAFETY: blocks never overlap, and a layout alone says which allocator has a block, and in which class.
unsafe impl GlobalAlloc for Packed {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        if is_packed(layout.size(), layout.align()) {
            HEAP.with(|heap| heap.take(layout.size()))
        } else {
            with_huge_pages(unsafe { System.alloc(layout) }, layout.size())
        }
    }

    #[inline]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        if is_packed(layout.size(), layout.align()) {
            HEAP.with(|heap| unsafe { heap.give_back(block, layout.size()) })
        } else {
            unsafe { System.dealloc(block, layout) }
        }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        match [layout.size(), size].map(|size| is_packed(size, layout.align())) {
            [false, false] => with_huge_pages(unsafe { System.realloc(block, layout, size) }, size),
            [true, true] if class_of(size) == class_of(layout.size()) => block,
            _ => unsafe {
                let moved = self.alloc(Layout::from_size_align_unchecked(size, layout.align()));
                if !moved.is_null() {
                    ptr::copy_nonoverlapping(block, moved, size.min(layout.size()));
                    self.dealloc(block, layout);
                }
                moved
            },
        }
    }
}

#[test]
fn a_class_holds_its_sizes_and_wastes_little() {
    let mut last = class_of(1);
    assert_eq!(last, (0, GRAIN));
    for size in (GRAIN..LARGEST).step_by(GRAIN).flat_map(|size| [size, size + 1]) {
        let (class, bytes) = class_of(size);
        assert!((size..size + GRAIN + size / 4).contains(&bytes) && bytes % GRAIN == 0, "{size}");
        assert_eq!(class, last.0 + usize::from(bytes != last.1), "{size}");
        assert_eq!(size_of_class(class), bytes);
        last = (class, bytes);
    }
}
