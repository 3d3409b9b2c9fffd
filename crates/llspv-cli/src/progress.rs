//! A progress bar, on a terminal only. `indicatif` would have every run load the maths library, which takes a
//! twenty-fifth of the time for one kernel.

use std::io::{IsTerminal, Write, stderr};
use std::sync::atomic::{AtomicUsize, Ordering};

const WIDTH: usize = 40;

/// It clears its line when it is dropped.
pub struct Progress {
    done: AtomicUsize,
    total: usize,
}

impl Progress {
    pub fn new(total: usize) -> Self {
        Self { done: AtomicUsize::new(0), total }
    }

    pub fn advance(&self) {
        // The lock keeps the counts of several threads in order.
        let _in_turn = stderr().lock();
        let (done, total) = (self.done.fetch_add(1, Ordering::Relaxed) + 1, self.total);
        replace_line(&format!("[{:WIDTH$}] {done}/{total}", "#".repeat(WIDTH * done / total)));
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        replace_line("");
    }
}

fn replace_line(text: &str) {
    if stderr().is_terminal() {
        // A bar that cannot be drawn is no reason to stop.
        let _ = stderr().write_all(format!("\r{text}\x1b[K").as_bytes());
    }
}
