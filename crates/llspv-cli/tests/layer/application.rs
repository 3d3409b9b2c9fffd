//! What every scenario starts with.

use std::fs;
use std::ops::Deref;
use std::path::PathBuf;

use anyhow::Result;
use llspv_testing::device::Host;
use opencl3::command_queue::CommandQueue;
use opencl3::error_codes::ClError;
use opencl3::event::Event;
use opencl3::kernel::Kernel;
use opencl3::memory::{Buffer, ClMem};
use opencl3::program::Program;
use opencl3::types::cl_event;

pub const WORDS: usize = 16;
pub const QUEUE_BYTES: u32 = 1 << 18;

pub struct Application {
    host: Host,
    modules: PathBuf,
}

impl Deref for Application {
    type Target = Host;

    fn deref(&self) -> &Host {
        &self.host
    }
}

impl Application {
    pub fn start(modules: PathBuf) -> Result<Self> {
        Ok(Self { host: Host::open()?, modules })
    }

    /// The SPIR-V of `kernels/NAME.cl`.
    pub fn module(&self, name: &str) -> Result<Vec<u8>> {
        Ok(fs::read(self.modules.join(name).with_extension("spv"))?)
    }

    pub fn program(&self, name: &str) -> Result<Program> {
        self.build(&self.module(name)?, "-cl-std=CL2.0")
    }

    /// A kernel whose first argument is the buffer, which holds zeros.
    pub fn kernel(&self, program: &Program, name: &str) -> Result<(Kernel, Buffer<u32>)> {
        let (kernel, out) = (Kernel::create(program, name)?, self.buffer(&[0; WORDS])?);
        set(&kernel, 0, out.get())?;
        Ok((kernel, out))
    }

    /// Runs a kernel that takes only a buffer, with a default queue.
    pub fn result_of<const N: usize>(&self, program: &Program, name: &str) -> Result<[u32; N]> {
        let (_default, (kernel, out)) =
            (self.default_device_queue(QUEUE_BYTES)?, self.kernel(program, name)?);
        launch(&self.queue, &kernel, &[])?;
        self.words(&out)
    }

    pub fn words<const N: usize>(&self, buffer: &Buffer<u32>) -> Result<[u32; N]> {
        Ok(self.read(buffer, N)?.as_slice().try_into()?)
    }
}

pub fn set<T>(kernel: &Kernel, index: u32, value: T) -> Result<(), ClError> {
    // SAFETY: the driver checks its size, and each handle that a scenario passes is live.
    unsafe { kernel.set_arg(index, &value) }
}

pub fn launch(queue: &CommandQueue, kernel: &Kernel, awaited: &[cl_event]) -> Result<Event, ClError> {
    launch_range(queue, kernel, [&[0], &[1], &[1]], awaited)
}

/// `range` is the offset, the global size and the local size.
pub fn launch_range(
    queue: &CommandQueue,
    kernel: &Kernel,
    range: [&[usize]; 3],
    awaited: &[cl_event],
) -> Result<Event, ClError> {
    let [offset, global, local] = range.map(<[usize]>::as_ptr);
    // SAFETY: no scenario's range takes its kernel outside the buffer.
    unsafe {
        queue.enqueue_nd_range_kernel(kernel.get(), range[0].len() as u32, offset, global, local, awaited)
    }
}

/// The error code of a call that may have failed, or zero.
pub fn code<T>(result: Result<T, ClError>) -> i32 {
    result.err().map_or(0, |error| error.0)
}
