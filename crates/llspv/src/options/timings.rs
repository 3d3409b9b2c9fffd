//! Where the time went.

use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

/// Collects how long each stage takes, over all the translations whose options hold a clone of it.
#[derive(Clone, Debug, Default)]
pub struct Timings(pub(crate) Arc<Mutex<Vec<(&'static str, Duration)>>>);

impl Timings {
    /// An empty record.
    pub fn new() -> Self {
        Self::default()
    }

    /// Each stage so far, in the order that they first ran. The names are for people, and may change.
    pub fn stages(&self) -> Vec<(&'static str, Duration)> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }
}
