//! Spreads work on functions over threads, so that the result never depends on how many there are.
//!
//! [`with_threads`] runs a whole translation on a pool of its own. Outside one, [`map`] and [`stream`] are plain loops.

use std::cell::Cell;
use std::num::NonZeroUsize;

use rayon::ThreadPoolBuilder;
use rayon::iter::{Either, IntoParallelIterator, ParallelIterator};

use crate::Result;

/// Each thread gets about this many runs of items, so that one slow run leaves the others little to wait for.
const RUNS_PER_THREAD: usize = 16;

/// [`stream`] hands over its results in this many waves. Those of one wave wait in memory together.
const WAVES: usize = 4;

/// As much as a main thread has, since passes recurse as deep as [`NESTING`](crate::limits::NESTING).
const STACK_BYTES: usize = 8 << 20;

thread_local! {
    /// Whether this thread is one of ours. A caller's own pool is not ours to use.
    static IS_IN_POOL: Cell<bool> = const { Cell::new(false) };
}

/// Runs `work` with `count` threads, which have all ended when this returns. Where they cannot be had, the calling
/// thread does it alone.
pub fn with_threads<T: Send>(count: NonZeroUsize, work: impl FnOnce() -> T + Send) -> T {
    if count == NonZeroUsize::MIN {
        return work();
    }
    let mut helpers = Vec::new();
    let spawn = |thread: rayon::ThreadBuilder| {
        helpers.push(std::thread::Builder::new().stack_size(STACK_BYTES).spawn(|| {
            IS_IN_POOL.set(true);
            thread.run();
        })?);
        Ok(())
    };
    let result = match ThreadPoolBuilder::new().num_threads(count.get()).spawn_handler(spawn).build() {
        Ok(pool) => pool.install(work),
        Err(_) => work(),
    };
    // A host may unload the library next. A scope would not do, since it does not wait for thread-local destructors.
    for helper in helpers {
        // A panic in the work has already reached the caller, through `install`.
        let _ = helper.join();
    }
    result
}

/// Runs `work` on each item, and gives the results in order. The error is that of the first item that has one.
///
/// A `scratch` sees an arbitrary run of the items, in order. It may save work, but must not change a result.
pub fn map<Item: Send, Scratch, Out: Send>(
    items: Vec<Item>,
    scratch: impl Fn() -> Scratch + Sync,
    work: impl Fn(&mut Scratch, Item) -> Result<Out> + Sync,
) -> Result<Vec<Out>> {
    stream(items, scratch, work).collect()
}

/// As [`map`], but the work is done as the results are asked for. The caller must stop at the first error.
pub fn stream<Item: Send, Scratch, Out: Send>(
    items: Vec<Item>,
    scratch: impl Fn() -> Scratch + Sync,
    work: impl Fn(&mut Scratch, Item) -> Result<Out> + Sync,
) -> impl Iterator<Item = Result<Out>> {
    if !IS_IN_POOL.get() || items.len() < 2 {
        let mut scratch = scratch();
        return Either::Left(items.into_iter().map(move |item| work(&mut scratch, item)));
    }
    let run_count = RUNS_PER_THREAD * rayon::current_num_threads();
    let run_length = items.len().div_ceil(run_count);
    let waves = in_groups_of(run_count / WAVES, in_groups_of(run_length, items.into_iter()));
    Either::Right(waves.flat_map(move |runs| {
        let results: Vec<_> =
            runs.into_par_iter().map(|run| up_to_failure(run, &mut scratch(), &work)).collect();
        results.into_iter().flatten()
    }))
}

fn in_groups_of<T>(length: usize, mut items: impl Iterator<Item = T>) -> impl Iterator<Item = Vec<T>> {
    std::iter::repeat_with(move || items.by_ref().take(length).collect::<Vec<T>>())
        .take_while(|group| !group.is_empty())
}

/// A failure may leave the scratch half changed, so it ends the run.
fn up_to_failure<Item, Scratch, Out>(
    items: Vec<Item>,
    scratch: &mut Scratch,
    work: impl Fn(&mut Scratch, Item) -> Result<Out>,
) -> Vec<Result<Out>> {
    let mut results = Vec::with_capacity(items.len());
    for item in items {
        results.push(work(scratch, item));
        if results.last().is_some_and(Result::is_err) {
            break;
        }
    }
    results
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicUsize, Ordering};

    use super::*;
    use crate::Error;

    fn on<T: Send>(threads: usize, work: impl FnOnce() -> T + Send) -> T {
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
            let marked = on(4, || rayon::broadcast(|_| MARK.with(|_| ())).len());
            assert_eq!((marked, RUNNING.load(Ordering::SeqCst)), (4, 0));
        }
    }
}
