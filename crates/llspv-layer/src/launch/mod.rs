//! Launches that need the host: those of kernels that enqueue, and those in pieces.
//!
//! The application's queue gets two markers. The first, the *gate*, completes when the kernel may start. Then a thread of the
//! layer runs it and its descendants on another queue, and sets the user event for which the second marker waits. That one
//! is the launch's event, and holds back all that the application enqueues later.

pub mod event;
mod lane;
mod root;

use std::hash::BuildHasher;
use std::panic::{self, AssertUnwindSafe};
use std::sync::{Arc, LazyLock, OnceLock};
use std::time::Instant;

use opencl_sys::*;
use parking_lot::{ReentrantMutex, ReentrantMutexGuard};
use rayon::{ThreadPool, ThreadPoolBuilder};
use rustc_hash::FxBuildHasher;

use crate::driver::{Context, Device, Event, Object, Owned, Queue, Result, Status};
use crate::kernel::Instance;
use crate::program::Executable;
use crate::range::NdRange;
use crate::schedule::Failure;
use event::RootEvent;
pub use lane::Lanes;
pub use root::Root;

/// How many roots run at once. Each thread mostly waits for the device.
const THREADS: usize = 8;

fn threads() -> Result<&'static ThreadPool> {
    static POOL: LazyLock<Option<ThreadPool>> = LazyLock::new(|| {
        let builder = ThreadPoolBuilder::new().num_threads(THREADS).thread_name(|_| "llspv-layer".to_owned());
        // Without a handler, a panic would abort the process.
        builder.panic_handler(drop).build().ok()
    });
    POOL.as_ref().ok_or(CL_OUT_OF_HOST_MEMORY)
}

/// Held for each launch, so that another thread's cannot come between two markers and run beside their kernel.
pub fn turn_on(queue: Queue) -> ReentrantMutexGuard<'static, ()> {
    static TURNS: [ReentrantMutex<()>; 64] = [const { ReentrantMutex::new(()) }; _];
    TURNS[FxBuildHasher.hash_one(queue) as usize % TURNS.len()].lock()
}

fn required_size(instance: &Instance) -> Result<Option<[usize; 3]>> {
    let size = instance.handle.group_info(instance.executable.device, CL_KERNEL_COMPILE_WORK_GROUP_SIZE)?;
    Ok(Some(size).filter(|&size| size != [0; 3]))
}

/// `range` is `None` if it is not valid.
pub fn needs_host(instance: &Instance, range: Option<&NdRange>) -> Result<bool> {
    let Some(entry) = &instance.entry else { return Ok(false) };
    Ok(match range {
        None => entry.enqueues,
        Some(range) if range.is_empty() => false,
        // Only a program that enqueues has been changed to run in pieces.
        Some(range) => {
            entry.enqueues
                || range.is_uneven()
                    && !instance.executable.children.blocks.is_empty()
                    && required_size(instance)?.is_none()
        }
    })
}

/// Drops something once a command has ended, on a thread that may block.
pub fn keep_until(event: Event, kept: impl Send + 'static) -> Result<()> {
    let threads = threads()?;
    event.when(CL_COMPLETE, |_| threads.spawn(|| drop(kept)))
}

/// The errors that the driver would give at once, had it the launch now.
fn validate(instance: &Instance, queue: Queue, range: &NdRange) -> Result<()> {
    let Executable { context, device, .. } = *instance.executable;
    if queue.get::<Context>(CL_QUEUE_CONTEXT)? != context {
        return Err(CL_INVALID_CONTEXT);
    }
    if queue.get::<Device>(CL_QUEUE_DEVICE)? != device {
        return Err(CL_INVALID_PROGRAM_EXECUTABLE);
    }
    let Some(local) = range.local else { return Ok(()) };
    if range.group_size() > instance.handle.group_info(device, CL_KERNEL_WORK_GROUP_SIZE)?
        || required_size(instance)?.is_some_and(|required| required != local || range.is_uneven())
    {
        return Err(CL_INVALID_WORK_GROUP_SIZE);
    }
    let most: Vec<usize> = device.info(CL_DEVICE_MAX_WORK_ITEM_SIZES)?.list();
    if local.into_iter().zip(most).any(|(size, most)| size > most) {
        return Err(CL_INVALID_WORK_ITEM_SIZE);
    }
    Ok(())
}

/// A command that waits as a launch would, and does nothing that the application can see.
fn pause(queue: Queue, awaited: &[Event]) -> Result<Owned<Event>> {
    let properties: cl_command_queue_properties = queue.get(CL_QUEUE_PROPERTIES)?;
    if properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE == 0 {
        return queue.marker(awaited);
    }
    // Here a marker would wait for every earlier command if its list were empty, and on PoCL always.
    queue.zero(*queue.get::<Context>(CL_QUEUE_CONTEXT)?.buffer(1)?, 1, awaited)
}

/// A user event that gets its status when this is dropped, so that nothing waits for ever.
struct Completion {
    event: Owned<Event>,
    status: Status,
}

impl Drop for Completion {
    fn drop(&mut self) {
        _ = self.event.set_status(self.status);
    }
}

pub fn enqueue(instance: &Instance, queue: Queue, range: NdRange, awaited: &[Event]) -> Result<RootEvent> {
    validate(instance, queue, &range)?;
    let (root, executable, threads) =
        (Root::of_application(instance, range)?, instance.executable.clone(), threads()?);
    let gate = pause(queue, awaited)?;
    let mut completion =
        Completion { event: executable.context.user_event()?, status: CL_OUT_OF_HOST_MEMORY };
    let marker = pause(queue, &[*gate, *completion.event])?;
    let own_time = Arc::new(OnceLock::new());
    let event = RootEvent { marker, gate, own_time: own_time.clone() };

    let run = move |gate_status| {
        completion.status = match gate_status {
            CL_COMPLETE => {
                let start = Instant::now();
                run(root, executable, || _ = own_time.set(start.elapsed()))
            }
            _ => CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST,
        };
        drop(completion);
    };
    event.gate.when(CL_COMPLETE, |status| threads.spawn(move || run(status)))?;
    Ok(event)
}

/// Releases all that it is given before it returns, since the application may exit as soon as it has the status.
fn run(root: Root, executable: Arc<Executable>, after_root: impl FnOnce()) -> Status {
    let name = root.name().to_owned();
    let outcome = panic::catch_unwind(AssertUnwindSafe(|| root.run(&executable, after_root)));
    let Ok(outcome) = outcome else { return CL_OUT_OF_HOST_MEMORY };
    let Err(failure) = outcome else { return CL_COMPLETE };
    crate::complain(format_args!("kernel {name:?} failed: {failure}"));
    match failure {
        Failure::Driver(status) | Failure::Launch(status) | Failure::UserEvent(status) if status < 0 => {
            status
        }
        Failure::UserEvent(_) | Failure::NeverSet => CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST,
        _ => CL_OUT_OF_RESOURCES,
    }
}
