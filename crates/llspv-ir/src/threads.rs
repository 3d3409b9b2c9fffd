//! Spreads work on functions over threads, so that the result never depends on how many there are.

use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, mpsc};

use rayon_core::{ThreadPool, ThreadPoolBuilder};

use crate::{Body, FuncId, Module, Result};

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

/// The calling thread, and those that help it. The helpers last from pass to pass: a new thread often starts on its
/// parent's core, and a pass is over before the system has moved it.
#[derive(Clone, Debug)]
pub struct Threads(Option<Arc<ThreadPool>>);

impl Threads {
    pub const ONE: Self = Self(None);

    /// `count` includes the calling thread. Where no more can be had, that does it all.
    pub fn new(count: NonZeroUsize) -> Self {
        let pool =
            |helpers| ThreadPoolBuilder::new().num_threads(helpers).stack_size(STACK_BYTES).build().ok();
        Self(Some(count.get() - 1).filter(|&helpers| helpers > 0).and_then(pool).map(Arc::new))
    }

    /// Runs `work` on each item, and gives the results to `take` in order, on the calling thread. The error
    /// is that of the first item that has one.
    ///
    /// A `scratch` sees an arbitrary part of the items, in order. It may save work, but must not change a result.
    pub fn map<Item: Send, Scratch, Out: Send>(
        &self,
        items: Vec<Item>,
        scratch: impl Fn() -> Scratch + Sync,
        work: impl Fn(&mut Scratch, Item) -> Result<Out> + Sync,
        mut take: impl FnMut(Out) -> Result<()>,
    ) -> Result<()> {
        let Some(pool) = self.0.as_ref().filter(|_| items.len() > 1) else {
            let mut scratch = scratch();
            return items.into_iter().try_for_each(|item| take(work(&mut scratch, item)?));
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
            for next in 0..runs.all.len() {
                while !waiting.contains_key(&next) {
                    let run =
                        finished.try_recv().ok().or_else(|| own.next()).or_else(|| finished.recv().ok());
                    // Only a helper's panic, which the scope passes on, leaves a run undone.
                    let Some((number, run)) = run else { return Ok(()) };
                    waiting.insert(number, run);
                }
                waiting.remove(&next).into_iter().flatten().try_for_each(|out| take(out?))?;
            }
            Ok(())
        })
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

impl Module {
    /// Takes every body out, in order, and leaves an empty one in its place.
    pub fn take_bodies(&mut self) -> Vec<(FuncId, Body)> {
        self.settle();
        let ids = self.functions.ids();
        let take = |id| {
            let function = &mut self.functions[id];
            Some((id, std::mem::take(function.body.as_mut().filter(|_| !function.removed)?)))
        };
        ids.filter_map(take).collect()
    }

    /// The functions whose bodies pass `test`, in order.
    pub fn functions_where(&self, test: impl Fn(&Body) -> bool + Sync) -> Vec<FuncId> {
        let mut found = Vec::new();
        let work = |(): &mut (), (id, body)| Ok(test(body).then_some(id));
        let keep = |id| {
            found.extend(id);
            Ok(())
        };
        self.threads.map(self.bodies().collect(), || (), work, keep).expect("neither step can fail");
        found
    }

    /// As [`for_each_body`](Self::for_each_body), on the module's [`threads`](Self::threads). The pass sees no
    /// other body. It must add no global, nor a function unless [`sort_functions`](Self::sort_functions) follows. After
    /// a failure the module has lost bodies.
    pub fn for_each_body_in_parallel<Scratch>(
        &mut self,
        scratch: impl Fn() -> Scratch + Sync,
        pass: impl Fn(&mut Scratch, &Self, FuncId, &mut Body) -> Result<()> + Sync,
    ) -> Result<()> {
        let mut bodies = self.take_bodies();
        let module = &*self;
        let work = |scratch: &mut Scratch, (id, body): &mut (FuncId, Body)| {
            pass(scratch, module, *id, body).map_err(|error| module.blame(*id, error))
        };
        module.threads.map(bodies.iter_mut().collect(), scratch, work, Ok)?;
        for (id, body) in bodies {
            self.functions[id].body = Some(body);
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Error;

    fn squares(threads: usize, count: u64, failing: &[u64]) -> Result<Vec<u64>> {
        let mut results = Vec::new();
        let work = |_: &mut (), item| {
            if failing.contains(&item) { Err(Error::invalid(item)) } else { Ok(item * item) }
        };
        let take = |square| {
            results.push(square);
            Ok(())
        };
        Threads::new(NonZeroUsize::new(threads).unwrap())
            .map((0..count).collect(), || (), work, take)
            .map(|()| results)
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
        let take = |is_in_order: bool| is_in_order.then_some(()).ok_or_else(|| Error::bug("out of order"));
        Threads::new(NonZeroUsize::new(3).unwrap()).map((0..5000).collect(), || None, work, take).unwrap();
    }

    #[test]
    fn the_first_error_wins() {
        for threads in 1..6 {
            assert_eq!(squares(threads, 5000, &[4000, 700, 701, 4999]).unwrap_err().message(), "700");
        }
    }
}
