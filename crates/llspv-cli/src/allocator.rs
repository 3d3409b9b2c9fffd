//! The program's allocator: each thread hands out one block after another from huge pages, and reuses freed blocks
//! by size.
//!
//! A translation is short, and fresh memory is its largest single cost. A MiB of it takes 1 ms in small pages and
//! 0.13 ms in huge ones, and libclc needs over 20. mimalloc has huge pages too, but spreads its blocks over more of them,
//! to a peak of 39 MiB against 30, and adds to every start.

#![allow(unsafe_code, reason = "an allocator cannot be safe code, and the gain is measured above")]

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::ptr::{self, null_mut};

const HUGE_PAGE: usize = 2 << 20;
/// Every block is aligned to this, and is a multiple of it.
const GRAIN: usize = 16;
/// The system's allocator has the larger blocks, so that they go back to it when they are freed.
const LARGEST: usize = 8 << 20;
const CHUNK: usize = 32 << 20;
const CLASSES: usize = class_of(LARGEST).0 + 1;
/// Blocks of up to `SMALL` bytes are cut from one of at least `SLAB`, best of all one that a growing table has left.
const SMALL: usize = 4 << 10;
const SLAB: usize = 32 << 10;
/// Clearing a huge page takes as long as translating a small kernel, which needs no more than this.
const SMALL_PAGES: usize = 256 << 10;

#[global_allocator]
static ALLOCATOR: Packed = Packed;

struct Packed;

struct Heap {
    /// What is left of the latest chunk, and of the block that small ones are being cut from.
    chunk: Region,
    slab: Region,
    /// The freed blocks of each class. Each holds the address of the next.
    free: [Cell<*mut u8>; CLASSES],
}

/// Memory that nobody has, by its start and its size.
struct Region(Cell<(*mut u8, usize)>);

thread_local! {
    static HEAP: Heap = const {
        Heap { chunk: Region::empty(), slab: Region::empty(), free: [const { Cell::new(null_mut()) }; _] }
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

/// Asks for huge pages wherever they fit in a block of the system's allocator.
fn with_huge_pages(block: *mut u8, size: usize) -> *mut u8 {
    let skipped = block.align_offset(HUGE_PAGE);
    if !block.is_null() && size >= skipped + HUGE_PAGE {
        let len = (size - skipped) / HUGE_PAGE * HUGE_PAGE;
        // SAFETY: the range is inside the block, and the advice changes no contents. It may well be refused.
        let _ =
            unsafe { rustix::mm::madvise(block.add(skipped).cast(), len, rustix::mm::Advice::LinuxHugepage) };
    }
    block
}

impl Region {
    const fn empty() -> Self {
        Self(Cell::new((null_mut(), 0)))
    }

    /// Null if too little is left, and `refill` gives null too.
    #[inline]
    fn cut(&self, size: usize, refill: impl FnOnce() -> (*mut u8, usize)) -> *mut u8 {
        let (start, left) = Some(self.0.get()).filter(|&(_, left)| left >= size).unwrap_or_else(refill);
        if !start.is_null() {
            self.0.set((start.wrapping_add(size), left - size));
        }
        start
    }
}

#[cold]
fn new_chunk() -> (*mut u8, usize) {
    // SAFETY: the size is not zero.
    let chunk = unsafe { System.alloc(Layout::new::<[u128; CHUNK / size_of::<u128>()]>()) };
    let start = if chunk.is_null() { 0 } else { chunk.wrapping_add(SMALL_PAGES).align_offset(HUGE_PAGE) };
    (with_huge_pages(chunk.wrapping_add(start), CHUNK - start), CHUNK - start)
}

impl Heap {
    #[inline]
    fn take(&self, size: usize) -> *mut u8 {
        let (class, size) = class_of(size);
        self.reuse(class).unwrap_or_else(|| match size {
            ..=SMALL => self.slab.cut(size, || self.new_slab()),
            _ => self.chunk.cut(size, new_chunk),
        })
    }

    #[inline]
    fn reuse(&self, class: usize) -> Option<*mut u8> {
        let block = Some(self.free[class].get()).filter(|block| !block.is_null())?;
        // SAFETY: `give_back` wrote this, and nobody has had the block since.
        self.free[class].set(unsafe { block.cast::<*mut u8>().read() });
        Some(block)
    }

    #[cold]
    fn new_slab(&self) -> (*mut u8, usize) {
        let freed =
            (class_of(SLAB).0..CLASSES).find_map(|class| Some((self.reuse(class)?, size_of_class(class))));
        freed.unwrap_or_else(|| (self.chunk.cut(SLAB, new_chunk), SLAB))
    }

    /// The block may be from another thread's chunk: no chunk is ever freed.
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
    for size in 2..=LARGEST {
        let (class, bytes) = class_of(size);
        assert!((size..size + GRAIN + size / 4).contains(&bytes) && bytes % GRAIN == 0, "{size}");
        assert_eq!(class, last.0 + usize::from(bytes != last.1), "{size}");
        assert_eq!(size_of_class(class), bytes);
        last = (class, bytes);
    }
}
