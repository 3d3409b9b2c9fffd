//! Spreads work on functions over threads, so that the result never depends on how many there are.

use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::sync::{Arc, Mutex, PoisonError, mpsc};

use rayon_core::{ThreadPool, ThreadPoolBuilder};

use crate::{Body, FuncId, Module, Result};

/// Each thread gets about this many runs, so that one slow run leaves the others little to wait for.
const RUNS_PER_THREAD: usize = 16;
/// The results of a run wait in memory until those before it are taken.
const LONGEST_RUN: usize = 64;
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
    /// Each thread has its own `scratch`, which sees an arbitrary part of the items, in order. It may save
    /// work, but must not change a result.
    pub fn map<Item: Send, Scratch, Out: Send>(
        &self,
        items: Vec<Item>,
        scratch: impl Fn() -> Scratch + Sync,
        work: impl Fn(&mut Scratch, Item) -> Result<Out> + Sync,
        mut take: impl FnMut(Out) -> Result<()>,
    ) -> Result<()> {
        let mut own_scratch = scratch();
        let Some(pool) = self.0.as_ref().filter(|_| items.len() > 1) else {
            return items.into_iter().try_for_each(|item| take(work(&mut own_scratch, item)?));
        };
        let count = items.len().min(1 + pool.current_num_threads());
        let run_length = (items.len() / (count * RUNS_PER_THREAD)).clamp(1, LONGEST_RUN);
        let queue = Mutex::new((0usize.., items.into_iter()));
        let do_run = |scratch: &mut Scratch| {
            let mut queue = queue.lock().unwrap_or_else(PoisonError::into_inner);
            let run: Vec<Item> = queue.1.by_ref().take(run_length).collect();
            let number = queue.0.next().filter(|_| !run.is_empty())?;
            drop(queue);
            // A failure may leave the scratch half-changed, so nothing follows one.
            let mut has_failed = false;
            let attempt =
                |item| (!has_failed).then(|| work(scratch, item).inspect_err(|_| has_failed = true));
            Some((number, run.into_iter().map_while(attempt).collect::<Vec<_>>()))
        };
        let is_sound = |run: &[Result<Out>]| run.last().is_none_or(Result::is_ok);
        pool.in_place_scope(|scope| {
            let (sender, finished) = mpsc::sync_channel(2 * count);
            for sender in std::iter::repeat_n(sender, count - 1) {
                let (scratch, do_run) = (&scratch, &do_run);
                scope.spawn(move |_| {
                    let mut scratch = scratch();
                    while let Some(run) = do_run(&mut scratch) {
                        if !(is_sound(&run.1) & sender.send(run).is_ok()) {
                            break;
                        }
                    }
                });
            }
            let (mut waiting, mut next, mut can_work) = (BTreeMap::new(), 0, true);
            loop {
                let own = || can_work.then(|| do_run(&mut own_scratch)).flatten();
                let Some((number, run)) =
                    finished.try_recv().ok().or_else(own).or_else(|| finished.recv().ok())
                else {
                    return Ok(());
                };
                can_work &= is_sound(&run);
                waiting.insert(number, run);
                while let Some(run) = waiting.remove(&next) {
                    run.into_iter().try_for_each(|out| take(out?))?;
                    next += 1;
                }
            }
        })
    }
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

    /// As [`for_each_body`](Self::for_each_body), on the module's [`threads`](Self::threads). The pass sees no
    /// other body, and must add no function or global. After a failure the module has lost bodies.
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
    fn the_first_error_wins() {
        for threads in 1..6 {
            assert_eq!(squares(threads, 5000, &[4000, 700, 701, 4999]).unwrap_err().message(), "700");
        }
    }
}
