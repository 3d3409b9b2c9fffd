//! Makes the marker that ends a launch answer as the launch's own event would.

use std::sync::{Arc, OnceLock};
use std::time::Duration;

use opencl_sys::*;

use crate::driver::{Answer, Event, Owned, Result};
use crate::registry::Registry;

pub static EVENTS: Registry<Event, RootEvent> = Registry::new();

pub struct RootEvent {
    pub(super) marker: Owned<Event>,
    pub(super) gate: Owned<Event>,
    /// How long the root ran, without its children.
    pub(super) own_time: Arc<OnceLock<Duration>>,
}

impl RootEvent {
    pub fn register(self) -> Event {
        EVENTS.insert(*self.marker, self)
    }

    /// Gives `None` where the driver's answer stands.
    pub fn info(&self, name: cl_event_info) -> Option<Answer> {
        match name {
            CL_EVENT_COMMAND_TYPE => Some(Answer::of(CL_COMMAND_NDRANGE_KERNEL)),
            CL_EVENT_REFERENCE_COUNT => Some(Answer::of(EVENTS.references(*self.marker))),
            _ => None,
        }
    }

    pub fn time(&self, name: cl_profiling_info) -> Result<u64> {
        let complete = self.marker.time(CL_PROFILING_COMMAND_END)?;
        let start = self.gate.time(CL_PROFILING_COMMAND_END)?;
        let own_time = self.own_time.get().map_or(0, |time| time.as_nanos() as u64);
        match name {
            CL_PROFILING_COMMAND_START => Ok(start),
            CL_PROFILING_COMMAND_END => Ok(complete.min(start + own_time)),
            CL_PROFILING_COMMAND_COMPLETE => Ok(complete),
            _ => self.gate.time(name),
        }
    }
}
