//! Where the time went.

use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

/// Collects how long each stage takes, over all the translations whose options hold a clone of it.
#[derive(Clone, Debug, Default)]
pub struct Timings(Arc<Mutex<Vec<(&'static str, Duration)>>>);

impl Timings {
    /// An empty record.
    pub fn new() -> Self {
        Self::default()
    }

    /// Each stage so far, in the order that they first ran. The names are for people, and may change.
    pub fn stages(&self) -> Vec<(&'static str, Duration)> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    pub(crate) fn time<T>(&self, stage: &'static str, work: impl FnOnce() -> T) -> T {
        let start = Instant::now();
        let result = work();
        let mut stages = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        match stages.iter_mut().find(|(name, _)| *name == stage) {
            Some((_, total)) => *total += start.elapsed(),
            None => stages.push((stage, start.elapsed())),
        }
        result
    }
}
