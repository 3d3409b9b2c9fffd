//! Memory that nobody has had yet. It is never given back.
//!
//! The system clears each page at its first use, which takes 0.8 ms for a MiB in small pages and 0.1 ms in huge ones.
//! But the host of a virtual machine takes back huge pages that have been free for a while, and then they take 1.4 to
//! 2.7 ms. Those are handed out last, so after a few of them the program goes on in small pages.

use std::alloc::{GlobalAlloc, Layout, System};
use std::ptr::{self, null_mut};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::Duration;

use rustix::mm::{Advice, madvise};
use rustix::thread::{
    CpuSet, disable_transparent_huge_pages, sched_getaffinity, sched_getcpu, sched_setaffinity,
};
use rustix::time::{ClockId, Timespec, clock_gettime};

use super::GRAIN;

const HUGE_PAGE: usize = 2 << 20;
/// How much more than is needed the system is asked for.
const CHUNK: usize = 32 << 20;
/// Clearing a huge page takes as long as translating a small kernel, which needs no more than this.
const SMALL_PAGES: usize = 256 << 10;

/// What is left of the latest chunk. Threads share it, so that only one huge page is part used.
static REST: Mutex<Rest> = Mutex::new(Rest { start: null_mut(), size: 0 });

struct Rest {
    start: *mut u8,
    size: usize,
}

// SAFETY: the memory belongs to no thread.
unsafe impl Send for Rest {}

fn rest() -> MutexGuard<'static, Rest> {
    REST.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Null if the system has no more.
pub fn take(size: usize) -> *mut u8 {
    let mut rest = rest();
    if rest.size < size {
        let whole = size + CHUNK;
        // SAFETY: the size is not zero, and far from overflowing.
        let chunk = unsafe { System.alloc(Layout::from_size_align_unchecked(whole, GRAIN)) };
        if chunk.is_null() {
            return chunk;
        }
        let skipped = chunk.wrapping_add(SMALL_PAGES).align_offset(HUGE_PAGE);
        let start = with_huge_pages(chunk.wrapping_add(skipped), whole - skipped);
        *rest = Rest { start, size: whole - skipped };
    }
    let block = rest.start;
    *rest = Rest { start: block.wrapping_add(size), size: rest.size - size };
    drop(rest);
    let last_page = (block.addr() + size - 1) / HUGE_PAGE * HUGE_PAGE;
    if last_page >= block.addr() {
        clear(last_page);
    }
    block
}

/// Has the system clear a huge page, or as many small ones, which it does sooner than one by one.
fn clear(page: usize) {
    const TAKEN_BACK: Timespec = Timespec { tv_sec: 0, tv_nsec: 1_500_000 };
    /// To give up sooner gains little, and leaves the next run as few quick pages as this one had.
    const PATIENCE: usize = 8;
    static SLOW_PAGES: AtomicUsize = AtomicUsize::new(0);
    let start = clock_gettime(ClockId::ThreadCPUTime);
    // SAFETY: the advice changes no contents. It may well be refused.
    let _ = unsafe { madvise(ptr::without_provenance_mut(page), HUGE_PAGE, Advice::LinuxPopulateWrite) };
    let was_slow = clock_gettime(ClockId::ThreadCPUTime) - start > TAKEN_BACK;
    if was_slow && SLOW_PAGES.fetch_add(1, Ordering::Relaxed) == PATIENCE {
        let _ = disable_transparent_huge_pages(true);
    }
}

/// Has another core clear the next few pages, while this one reads what only one can: the tables of a module.
pub fn clear_ahead() {
    const PAGES: usize = 4;
    let callers = sched_getcpu();
    let (Ok(mut others), ..CpuSet::MAX_CPU) = (sched_getaffinity(None), callers) else { return };
    others.unset(callers);
    // The caller needs the first page at once, and is as quick to clear it.
    let second = rest().start.addr().next_multiple_of(HUGE_PAGE) + HUGE_PAGE;
    let clear_pages = move || {
        if sched_setaffinity(None, &others).is_ok() {
            // The caller is about to map its input and the stacks of its helpers, which would wait for each page.
            thread::sleep(Duration::from_micros(400));
            (second..).step_by(HUGE_PAGE).take(PAGES).for_each(clear);
        }
    };
    // The thread starts on this core, and must run to leave it.
    if thread::Builder::new().spawn(clear_pages).is_ok() {
        thread::yield_now();
    }
}

/// Asks for huge pages wherever they fit in a block of the system's allocator.
pub fn with_huge_pages(block: *mut u8, size: usize) -> *mut u8 {
    let skipped = block.align_offset(HUGE_PAGE);
    if !block.is_null() && size >= skipped + HUGE_PAGE {
        let len = (size - skipped) / HUGE_PAGE * HUGE_PAGE;
        // SAFETY: the range is inside the block, and the advice changes no contents. It may well be refused.
        let _ = unsafe { madvise(block.add(skipped).cast(), len, Advice::LinuxHugepage) };
    }
    block
}
