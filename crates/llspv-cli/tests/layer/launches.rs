//! Launches and device queues.

use std::ffi::c_void;
use std::sync::mpsc::{self, Sender};
use std::{ptr, thread};

use anyhow::{Context, Result};
use cl3::command_queue::*;
use cl3::error_codes::*;
use cl3::event::{CL_COMMAND_NDRANGE_KERNEL, CL_COMPLETE, create_user_event, set_user_event_status};
use llspv_testing::device::{Driver, Host};
use opencl3::command_queue::CommandQueue;
use opencl3::error_codes::ClError;
use opencl3::event::Event;
use opencl3::kernel::Kernel;
use opencl3::memory::{Buffer, ClMem};
use opencl3::svm::SvmVec;
use opencl3::types::cl_event;

use crate::application::{Application, QUEUE_BYTES, code, launch, launch_range, set};

crate::scenarios! {
    a_launch_returns_at_once_and_keeps_its_arguments,
    all_may_be_released_while_children_are_pending,
    an_event_ends_with_the_last_descendant,
    // Rusticl runs such a queue in order, if it has one at all.
    an_out_of_order_queue_follows_only_events { drivers: &[Driver::Pocl] },
    threads_launch_at_once,
    a_root_may_have_uneven_groups,
    children_reach_shared_virtual_memory,
    device_queues_are_arguments_and_defaults,
    a_bad_launch_is_refused_at_once,
}

/// Holds commands back until it is opened.
pub struct Gate(pub Event);

impl Gate {
    pub fn new(host: &Host) -> Result<Self> {
        Ok(Self(Event::new(create_user_event(host.context.get()).map_err(ClError)?)))
    }

    pub fn set(&self, status: i32) -> Result<(), ClError> {
        set_user_event_status(self.0.get(), status).map_err(ClError)
    }
}

/// The kernel that adds four times its amount, and the default queue that it needs.
fn adder(app: &Application, amount: u32) -> Result<(Kernel, Buffer<u32>, CommandQueue)> {
    let (kernel, out) = app.kernel(&app.program("family")?, "add")?;
    set(&kernel, 1, amount)?;
    Ok((kernel, out, app.default_device_queue(QUEUE_BYTES)?))
}

fn a_launch_returns_at_once_and_keeps_its_arguments(app: &Application) -> Result<()> {
    let ((kernel, out, _default), gate) = (adder(app, 1)?, Gate::new(app)?);
    let first = launch(&app.queue, &kernel, &[gate.0.get()])?;
    set(&kernel, 1, 10_u32)?;
    let clone = kernel.clone();
    set(&kernel, 1, 100_u32)?;
    launch(&app.queue, &clone, &[])?;
    app.queue.flush()?;
    assert!(first.command_execution_status()?.0 > CL_COMPLETE);
    gate.set(CL_COMPLETE)?;
    assert_eq!(app.words(&out)?, [44, 44]);
    Ok(())
}

fn all_may_be_released_while_children_are_pending(app: &Application) -> Result<()> {
    let ((kernel, out, default), gate) = (adder(app, 2)?, Gate::new(app)?);
    let (queue, copy) =
        (CommandQueue::create_default_with_properties(&app.context, 0, 0)?, app.buffer(&[0; 2])?);
    launch(&queue, &kernel, &[gate.0.get()])?;
    // SAFETY: both buffers have these bytes.
    let copied = unsafe { enqueue_copy_buffer(queue.get(), out.get(), copy.get(), 0, 0, 8, 0, ptr::null()) };
    let copied = Event::new(copied.map_err(ClError)?);
    drop((kernel, out, default, queue));
    gate.set(CL_COMPLETE)?;
    copied.wait()?;
    assert_eq!(app.words(&copy)?, [8, 8]);
    Ok(())
}

fn an_event_ends_with_the_last_descendant(app: &Application) -> Result<()> {
    extern "C" fn report(event: cl_event, status: i32, sender: *mut c_void) {
        let kind = cl3::event::get_event_info(event, cl3::event::CL_EVENT_COMMAND_TYPE).map(u32::from);
        // SAFETY: it is the box below.
        _ = unsafe { Box::from_raw(sender.cast::<Sender<_>>()) }.send((status, kind));
    }
    let ((kernel, out, _default), (sender, receiver)) =
        (adder(app, 3)?, mpsc::channel::<(i32, Result<u32, i32>)>());
    let queue = CommandQueue::create_default_with_properties(&app.context, CL_QUEUE_PROFILING_ENABLE, 0)?;
    launch(&queue, &kernel, &[])?.set_callback(
        CL_COMPLETE,
        report,
        Box::into_raw(Box::new(sender)).cast(),
    )?;
    queue.flush()?;
    assert_eq!(receiver.recv()?, (CL_COMPLETE, Ok(CL_COMMAND_NDRANGE_KERNEL)));
    assert_eq!(app.words(&out)?, [12, 12]);

    let event = launch(&queue, &kernel, &[])?;
    queue.finish()?;
    assert_eq!(app.words(&out)?, [24, 24]);
    let [queued, submitted, start, end, complete] = [
        event.profiling_command_queued()?,
        event.profiling_command_submit()?,
        event.profiling_command_start()?,
        event.profiling_command_end()?,
        event.profiling_command_complete()?,
    ];
    assert!(queued <= submitted && submitted <= start && start < end && end < complete);
    Ok(())
}

fn an_out_of_order_queue_follows_only_events(app: &Application) -> Result<()> {
    let ((kernel, out, _default), gate) = (adder(app, 1)?, Gate::new(app)?);
    let properties = CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
    let queue = CommandQueue::create_default_with_properties(&app.context, properties, 0)?;
    let held = launch(&queue, &kernel, &[gate.0.get()])?;
    let last = launch(&queue, &kernel, &[held.get()])?;
    launch(&queue, &kernel, &[])?.wait()?;
    assert_eq!(app.words(&out)?, [4, 4]);
    gate.set(CL_COMPLETE)?;
    last.wait()?;
    assert_eq!(app.words(&out)?, [12, 12]);
    Ok(())
}

fn threads_launch_at_once(app: &Application) -> Result<()> {
    const LAUNCHES: u32 = 50;
    let (program, _default) = (app.program("family")?, app.default_device_queue(QUEUE_BYTES)?);
    let shared = app.kernel(&program, "count")?;
    let work = |amount: u32, counter: Kernel| -> Result<[u32; 2]> {
        let (kernel, out) = app.kernel(&program, "add")?;
        let queue = CommandQueue::create_default_with_properties(&app.context, 0, 0)?;
        set(&kernel, 1, amount)?;
        for _ in 0..LAUNCHES {
            launch(&queue, &kernel, &[])?;
            launch(&app.queue, &counter, &[])?;
        }
        queue.finish()?;
        app.words(&out)
    };
    let counters = [1, 2, 3, 4].map(|amount| (amount, shared.0.clone()));
    thread::scope(|scope| {
        for (amount, counter) in counters {
            scope.spawn(move || assert_eq!(work(amount, counter).unwrap(), [4 * amount * LAUNCHES; 2]));
        }
    });
    // Its increment is not atomic, so the launches of one queue have not overlapped.
    assert_eq!(app.words(&shared.1)?, [4 * LAUNCHES]);
    Ok(())
}

fn a_root_may_have_uneven_groups(app: &Application) -> Result<()> {
    let (kernel, out) = app.kernel(&app.program("family")?, "groups")?;
    launch_range(&app.queue, &kernel, [&[5, 7], &[3, 3], &[2, 2]], &[])?;
    assert_eq!(app.words(&out)?, [22, 22, 112, 22, 22, 112, 1021, 1021, 1111, 0]);
    Ok(())
}

fn children_reach_shared_virtual_memory(app: &Application) -> Result<()> {
    let (kernel, _out, _default) = adder(app, 5)?;
    let mut words = SvmVec::<u32>::allocate(&app.context, 2).context("shared virtual memory")?;
    // SAFETY: on a CPU it needs no mapping, and nothing else uses it while the kernel runs.
    unsafe {
        words.fill(0);
        kernel.set_arg_svm_pointer(0, words.as_mut_ptr().cast())?;
    }
    launch(&app.queue, &kernel, &[])?.wait()?;
    assert_eq!(*words, [20, 20]);
    Ok(())
}

fn device_queues_are_arguments_and_defaults(app: &Application) -> Result<()> {
    const ENQUEUE_FAILURE: u32 = -101_i32 as u32;
    let on_device = CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_ON_DEVICE;
    let create =
        |properties, size| CommandQueue::create_default_with_properties(&app.context, properties, size);
    assert_eq!(
        [code(create(CL_QUEUE_ON_DEVICE, 0)), code(create(on_device, u32::MAX))],
        [CL_INVALID_VALUE; 2]
    );
    let queue = create(on_device, 1 << 14)?;
    assert_eq!((queue.size()?, queue.properties()?), (1 << 14, on_device));

    let (kernel, out) = app.kernel(&app.program("family")?, "on_queue")?;
    assert_eq!(code(set(&kernel, 1, app.queue.get())), CL_INVALID_DEVICE_QUEUE);
    set(&kernel, 1, queue.get())?;
    launch(&app.queue, &kernel, &[])?;
    assert_eq!(app.words(&out)?, [0, 7, ENQUEUE_FAILURE, 0]);

    let [default, again] = [app.default_device_queue(0)?, app.default_device_queue(0)?];
    assert_eq!((again.get(), default.reference_count()?), (default.get(), 2));
    cl3::device::set_default_device_command_queue(app.context.get(), app.device.id(), queue.get())
        .map_err(ClError)?;
    assert_eq!(app.queue.device_default()?, queue.get());
    launch(&app.queue, &kernel, &[])?;
    assert_eq!(app.words(&out)?, [0, 7, 0, 8]);
    Ok(())
}

fn a_bad_launch_is_refused_at_once(app: &Application) -> Result<()> {
    let (kernel, out) = app.kernel(&app.program("family")?, "add")?;
    assert_eq!(code(launch(&app.queue, &kernel, &[])), CL_INVALID_KERNEL_ARGS);
    set(&kernel, 1, 1_u32)?;
    let (_default, try_range) =
        (app.default_device_queue(0)?, |range| code(launch_range(&app.queue, &kernel, range, &[])));
    assert_eq!(try_range([&[0], &[1 << 20], &[1 << 20]]), CL_INVALID_WORK_GROUP_SIZE);
    assert_eq!(try_range([&[0; 4], &[1; 4], &[1; 4]]), CL_INVALID_WORK_DIMENSION);
    assert_eq!(try_range([&[usize::MAX], &[2], &[1]]), CL_INVALID_GLOBAL_OFFSET);
    assert_eq!(try_range([&[0], &[0], &[1]]), CL_SUCCESS);
    assert_eq!(app.words(&out)?, [0, 0]);
    Ok(())
}
