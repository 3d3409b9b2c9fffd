//! Spreads work on functions over threads, so that the result never depends on how many there are.

use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, mpsc};

use rayon_core::{ThreadPool, ThreadPoolBuilder};

use crate::Result;

/// Each thread gets about this many runs, so that one slow run leaves the others little to wait for.
const RUNS_PER_THREAD: usize = 16;
/// The results of a run wait in memory until those before it are taken.
const LONGEST_RUN: usize = 64;
/// A thread that is so many rounds ahead of another takes over that one's oldest run.
const LEAD: usize = 2;
/// For each thread, so many finished runs may wait for the calling one to take them.
const BACKLOG: usize = 16;
/// As much as a main thread has, since passes recurse as deep as [`NESTING`](crate::limits::NESTING).
const STACK_BYTES: usize = 8 << 20;

/// The calling thread, and those that help it. The helpers last from pass to pass.
#[derive(Clone, Debug)]
pub struct Threads(Option<Arc<ThreadPool>>);

impl Threads {
    pub const ONE: Self = Self(None);

    /// `count` includes the calling thread. Where no more can be had, that does it all.
    pub fn new(count: NonZeroUsize) -> Self {
        let pool = |helpers| {
            let builder = ThreadPoolBuilder::new().num_threads(helpers).stack_size(STACK_BYTES);
            #[cfg(target_os = "linux")]
            let builder = builder.start_handler(leave_callers_core());
            builder.build().ok()
        };
        Self(Some(count.get() - 1).filter(|&helpers| helpers > 0).and_then(pool).map(Arc::new))
    }

    /// Runs `work` on each item, and gives the results in order. The error is that of the first item that has one.
    ///
    /// A `scratch` sees an arbitrary part of the items, in order. It may save work, but must not change a result.
    pub fn map<Item: Send, Scratch, Out: Send>(
        &self,
        items: Vec<Item>,
        scratch: impl Fn() -> Scratch + Sync,
        work: impl Fn(&mut Scratch, Item) -> Result<Out> + Sync,
    ) -> Result<Vec<Out>> {
        let mut all = Vec::with_capacity(items.len());
        self.stream(items, scratch, work, |results| {
            for out in results {
                all.push(out?);
            }
            Ok(all)
        })
    }

    /// As [`map`](Self::map), but `consume` takes the results as they come, on the calling thread, and may do other things
    /// while the helpers begin. It must stop at the first error.
    pub fn stream<Item: Send, Scratch, Out: Send, T>(
        &self,
        items: Vec<Item>,
        scratch: impl Fn() -> Scratch + Sync,
        work: impl Fn(&mut Scratch, Item) -> Result<Out> + Sync,
        consume: impl FnOnce(&mut dyn Iterator<Item = Result<Out>>) -> T,
    ) -> T {
        let Some(pool) = self.0.as_ref().filter(|_| items.len() > 1) else {
            let mut scratch = scratch();
            return consume(&mut items.into_iter().map(|item| work(&mut scratch, item)));
        };
        let runs = Runs::new(items, 1 + pool.current_num_threads());
        let results = |thread| runs.results_for(thread, &scratch, &work);
        let (sender, finished) = mpsc::sync_channel(BACKLOG * runs.threads);
        pool.in_place_scope(|scope| {
            scope.spawn_broadcast(move |_, helper| {
                // Nobody listens after an error.
                let _ = results(1 + helper.index()).try_for_each(|run| sender.send(run));
            });
            let (finished, mut own) = (finished, results(0).fuse());
            let mut waiting = BTreeMap::new();
            let run_numbered = |next| {
                while !waiting.contains_key(&next) {
                    // Only a helper's panic, which the scope passes on, leaves a run undone.
                    let (number, run) =
                        finished.try_recv().ok().or_else(|| own.next()).or_else(|| finished.recv().ok())?;
                    waiting.insert(number, run);
                }
                waiting.remove(&next)
            };
            consume(&mut (0..runs.all.len()).map_while(run_numbered).flatten())
        })
    }
}

/// Linux often wakes a young thread on the core of the one that wakes it, and a pass is over before it has been moved.
#[cfg(target_os = "linux")]
fn leave_callers_core() -> impl Fn(usize) {
    use rustix::thread::{CpuSet, sched_getaffinity, sched_getcpu, sched_setaffinity};
    let callers = sched_getcpu();
    move |_| {
        if let (Ok(mut others), ..CpuSet::MAX_CPU) = (sched_getaffinity(None), callers) {
            others.unset(callers);
            // It is refused if there is no other.
            let _ = sched_setaffinity(None, &others);
        }
    }
}

/// Items in runs, which are dealt to the threads in turn. A thread so gets the same functions in every pass, and
/// finds them in its own cache.
struct Runs<Item> {
    all: Vec<Mutex<Vec<Item>>>,
    threads: usize,
}

impl<Item> Runs<Item> {
    fn new(items: Vec<Item>, threads: usize) -> Self {
        let length = (items.len() / (threads * RUNS_PER_THREAD)).clamp(1, LONGEST_RUN);
        let (count, mut items) = (items.len().div_ceil(length), items.into_iter());
        Self { all: (0..count).map(|_| Mutex::new(items.by_ref().take(length).collect())).collect(), threads }
    }

    fn run(&self, number: usize) -> MutexGuard<'_, Vec<Item>> {
        self.all[number].lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Does a thread's own runs, and those with which others are behind. Each result comes with its run's number.
    fn results_for<Scratch, Out>(
        &self,
        thread: usize,
        new_scratch: impl Fn() -> Scratch,
        work: impl Fn(&mut Scratch, Item) -> Result<Out>,
    ) -> impl Iterator<Item = (usize, Vec<Result<Out>>)> {
        let (count, mut own, mut oldest) = (self.all.len(), thread, 0);
        // One for its own runs and one for the others, so that each sees them in order.
        let mut scratches = [None, None];
        std::iter::from_fn(move || {
            loop {
                oldest = (oldest..count).find(|&number| !self.run(number).is_empty())?;
                let is_behind = own >= count || oldest + LEAD * self.threads < own;
                let number = if is_behind { oldest } else { own };
                own += if is_behind { 0 } else { self.threads };
                let items = std::mem::take(&mut *self.run(number));
                if !items.is_empty() {
                    return Some((
                        number,
                        attempt(items, &mut scratches[usize::from(is_behind)], &new_scratch, &work),
                    ));
                }
            }
        })
    }
}

/// The results of a run, up to the first failure. That may leave the scratch half-changed, and so ends it.
fn attempt<Item, Scratch, Out>(
    items: Vec<Item>,
    slot: &mut Option<Scratch>,
    new_scratch: impl Fn() -> Scratch,
    work: impl Fn(&mut Scratch, Item) -> Result<Out>,
) -> Vec<Result<Out>> {
    let scratch = slot.get_or_insert_with(new_scratch);
    let mut results = Vec::with_capacity(items.len());
    for item in items {
        results.push(work(scratch, item));
        if results.last().is_some_and(Result::is_err) {
            *slot = None;
            break;
        }
    }
    results
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Error;

    fn squares(threads: usize, count: u64, failing: &[u64]) -> Result<Vec<u64>> {
        let work = |_: &mut (), item| {
            if failing.contains(&item) { Err(Error::invalid(item)) } else { Ok(item * item) }
        };
        Threads::new(NonZeroUsize::new(threads).unwrap()).map((0..count).collect(), || (), work)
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
        let work = |last: &mut Option<u32>, item: u32| {
            // Some runs are slow, so that their threads fall behind.
            (0..if item % 500 < 64 { 20_000 } else { 0 }).for_each(|step| _ = std::hint::black_box(step));
            Ok(last.replace(item) < Some(item))
        };
        let in_order = Threads::new(NonZeroUsize::new(3).unwrap()).map((0..5000).collect(), || None, work);
        assert_eq!(in_order.unwrap(), [true; 5000]);
    }

    #[test]
    fn the_first_error_wins() {
        for threads in 1..6 {
            assert_eq!(squares(threads, 5000, &[4000, 700, 701, 4999]).unwrap_err().message(), "700");
        }
    }
}
