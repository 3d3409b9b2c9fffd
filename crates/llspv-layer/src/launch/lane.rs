//! What a root has to itself while it runs: an in-order queue, and the buffer that stands for the device queues.

use llspv::emulation::layout::FREE_EVENTS;
use opencl_sys::CL_QUEUE_PROFILING_ENABLE;
use parking_lot::Mutex;

use crate::driver::{Memory, Owned, Queue, Result};
use crate::program::Executable;
use crate::schedule::Handles;

pub struct Lane {
    pub queue: Owned<Queue>,
    pub buffer: Owned<Memory>,
    pub handles: Handles,
    size: u32,
}

/// An executable's idle lanes. There are never more than there were roots running at once.
#[derive(Default)]
pub struct Lanes(Mutex<Vec<Lane>>);

impl Lanes {
    pub fn take(&self, executable: &Executable, size: u32) -> Result<Lane> {
        let idle = self.0.lock().pop();
        if let Some(lane) = idle.filter(|lane| lane.size >= size) {
            return Ok(lane);
        }
        let properties = executable.children.delivery.map_or(0, |_| CL_QUEUE_PROFILING_ENABLE);
        let queue = executable.context.queue(executable.device, properties)?;
        let buffer = executable.context.buffer(size as usize)?;
        queue.zero(*buffer, FREE_EVENTS as usize, &[])?;
        Ok(Lane { queue, buffer, handles: Handles::default(), size })
    }

    pub fn give_back(&self, lane: Lane) {
        self.0.lock().push(lane);
    }
}
