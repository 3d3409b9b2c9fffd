//! Spreads work on functions over threads, so that the result never depends on how many there are.
//!
//! [`with_threads`] gives a whole translation some helpers. Outside one, [`map`] and [`stream`] are plain loops.

use std::cell::RefCell;
use std::num::NonZeroUsize;
use std::rc::{Rc, Weak};
use std::sync::mpsc::{SyncSender, sync_channel};
use std::sync::{Mutex, PoisonError};

use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::Result;

/// Each thread gets about this many runs of items, so that one slow run leaves the others little to wait for.
const RUNS_PER_THREAD: usize = 32;

/// As much as a main thread has, since passes recurse as deep as [`NESTING`](crate::limits::NESTING).
const STACK_BYTES: usize = 8 << 20;

thread_local! {
    /// The helpers of the translation that this thread leads.
    static HELPERS: RefCell<Weak<ThreadPool>> = const { RefCell::new(Weak::new()) };
}

/// Runs `work` on this thread, with helpers to make up `count`. They have all ended when this returns. Where they
/// cannot be had, this thread does it alone.
pub fn with_threads<T>(count: NonZeroUsize, work: impl FnOnce() -> T) -> T {
    if count == NonZeroUsize::MIN {
        return work();
    }
    let mut threads = Vec::new();
    let spawn = |thread: rayon::ThreadBuilder| {
        threads.push(std::thread::Builder::new().stack_size(STACK_BYTES).spawn(|| thread.run())?);
        Ok(())
    };
    let pool =
        ThreadPoolBuilder::new().num_threads(count.get() - 1).spawn_handler(spawn).build().map(Rc::new);
    let outer = HELPERS.replace(pool.as_ref().map(Rc::downgrade).unwrap_or_default());
    let result = work();
    HELPERS.set(outer);
    drop(pool);
    // A host may unload the library next. A scope would not do, since it does not wait for thread-local destructors.
    for thread in threads {
        // A panic in the work has already reached the caller, through the scope in `stream`.
        let _ = thread.join();
    }
    result
}

/// Runs `work` on each item, and gives the results in order. The error is that of the first item that has one.
///
/// A `scratch` sees some of the items, in order. It may save work, but must not change a result.
pub fn map<Item: Send, Scratch, Out: Send>(
    items: Vec<Item>,
    scratch: impl Fn() -> Scratch + Sync,
    work: impl Fn(&mut Scratch, Item) -> Result<Out> + Sync,
) -> Result<Vec<Out>> {
    let mut all = Vec::with_capacity(items.len());
    stream(items, scratch, work, |results| {
        for result in results {
            all.push(result?);
        }
        Ok(all)
    })
}

/// As [`map`], but `take` runs while the helpers work, and must stop at the first error. When it asks for a result that
/// is not ready, its thread works too.
pub fn stream<Item: Send, Scratch, Out: Send, T>(
    items: Vec<Item>,
    scratch: impl Fn() -> Scratch + Sync,
    work: impl Fn(&mut Scratch, Item) -> Result<Out> + Sync,
    take: impl FnOnce(&mut dyn Iterator<Item = Result<Out>>) -> Result<T>,
) -> Result<T> {
    let Some(pool) = HELPERS.with_borrow(Weak::upgrade).filter(|_| items.len() > 1) else {
        let mut scratch = scratch();
        return take(&mut items.into_iter().map(|item| work(&mut scratch, item)));
    };
    let helpers = pool.current_num_threads();
    let with_channel = |items| {
        let (done, results) = sync_channel(1);
        (Run { items, done }, results)
    };
    let run_length = items.len().div_ceil(RUNS_PER_THREAD * (helpers + 1));
    let (runs, results): (Vec<_>, Vec<_>) = in_groups_of(run_length, items).map(with_channel).unzip();
    let runs = Mutex::new(runs.into_iter());
    let next_run = || runs.lock().unwrap_or_else(PoisonError::into_inner).next();
    let do_next_run = |own: &mut Option<Scratch>| next_run().map(|run| run.perform(own, &scratch, &work));
    pool.in_place_scope(|scope| {
        for _ in 0..helpers {
            scope.spawn(|_| {
                let mut own = None;
                while do_next_run(&mut own).is_some() {}
            });
        }
        let mut own = None;
        // A run has no results only if a helper panicked, which the scope passes on.
        let mut in_order = results.into_iter().map_while(|results| {
            loop {
                match results.try_recv() {
                    Err(_) if do_next_run(&mut own).is_some() => {}
                    ready => return ready.or_else(|_| results.recv()).ok(),
                }
            }
        });
        let outcome = take(&mut in_order.by_ref().flatten());
        while next_run().is_some() {}
        outcome
    })
}

fn in_groups_of<T>(length: usize, items: Vec<T>) -> impl Iterator<Item = Vec<T>> {
    let mut items = items.into_iter();
    std::iter::repeat_with(move || items.by_ref().take(length).collect::<Vec<T>>())
        .take_while(|group| !group.is_empty())
}

/// Neighbouring items, which one thread takes together.
struct Run<Item, Out> {
    items: Vec<Item>,
    done: SyncSender<Vec<Result<Out>>>,
}

impl<Item, Out> Run<Item, Out> {
    /// A failure ends the run, and the scratch too, which it may have left half changed.
    fn perform<Scratch>(
        self,
        scratch: &mut Option<Scratch>,
        new_scratch: impl Fn() -> Scratch,
        work: impl Fn(&mut Scratch, Item) -> Result<Out>,
    ) {
        let mut results = Vec::with_capacity(self.items.len());
        for item in self.items {
            if results.push_mut(work(scratch.get_or_insert_with(&new_scratch), item)).is_err() {
                *scratch = None;
                break;
            }
        }
        // Nobody waits for what comes after an error.
        let _ = self.done.send(results);
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicUsize, Ordering};

    use super::*;
    use crate::Error;

    fn on<T>(threads: usize, work: impl FnOnce() -> T) -> T {
        with_threads(NonZeroUsize::new(threads).unwrap(), work)
    }

    fn squares(threads: usize, count: u64, failing: &[u64]) -> Result<Vec<u64>> {
        let work = |_: &mut (), item| {
            if failing.contains(&item) { Err(Error::invalid(item)) } else { Ok(item * item) }
        };
        on(threads, || map((0..count).collect(), || (), work))
    }

    #[test]
    fn results_come_in_order_at_any_count() {
        for (threads, count) in [(1, 100), (2, 0), (2, 1), (3, 100), (8, 5000)] {
            assert_eq!(
                squares(threads, count, &[]).unwrap(),
                (0..count).map(|item| item * item).collect::<Vec<_>>()
            );
        }
    }

    #[test]
    fn a_scratch_sees_its_items_in_order() {
        let work = |last: &mut Option<u32>, item: u32| Ok(last.replace(item) < Some(item));
        assert_eq!(on(3, || map((0..5000).collect(), || None, work)).unwrap(), [true; 5000]);
    }

    #[test]
    fn the_first_error_wins() {
        for threads in 1..6 {
            assert_eq!(squares(threads, 5000, &[4000, 700, 701, 4999]).unwrap_err().message(), "700");
        }
    }

    #[test]
    fn a_panic_on_any_thread_reaches_the_caller() {
        for victim in [0, 1, 77, 999] {
            let work = |(): &mut (), item: u32| if item == victim { panic!("the victim") } else { Ok(()) };
            let panic = std::panic::catch_unwind(|| on(3, || map((0..1000).collect(), || (), work)).is_ok());
            assert_eq!(panic.unwrap_err().downcast_ref(), Some(&"the victim"));
        }
    }

    #[test]
    fn the_threads_have_ended_when_the_call_returns() {
        static RUNNING: AtomicUsize = AtomicUsize::new(0);
        struct Running;
        impl Drop for Running {
            fn drop(&mut self) {
                RUNNING.fetch_sub(1, Ordering::SeqCst);
            }
        }
        thread_local!(static MARK: Running = {
            RUNNING.fetch_add(1, Ordering::SeqCst);
            Running
        });
        for _ in 0..50 {
            let mark = |pool: Rc<ThreadPool>| pool.broadcast(|_| MARK.with(|_| ())).len();
            let marked = on(4, || HELPERS.with_borrow(Weak::upgrade).map(mark));
            assert_eq!((marked, RUNNING.load(Ordering::SeqCst)), (Some(3), 0));
        }
    }
}
