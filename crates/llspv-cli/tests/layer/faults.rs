//! What goes wrong on the device reaches the kernel or the root's event.

use anyhow::Result;
use cl3::error_codes::*;
use opencl3::command_queue::CommandQueue;
use opencl3::kernel::Kernel;

use crate::application::{Application, QUEUE_BYTES, launch, set};
use crate::launches::Gate;

crate::scenarios! {
    an_event_that_is_never_set_fails_the_root { says: "waits for a user event that is never set" },
    a_failed_event_ends_only_its_waiters { says: "a user event that was set to -7" },
    a_child_that_cannot_start_fails_the_root { says: "refused a launch with error -5" },
    a_root_whose_event_fails_never_runs,
    a_full_queue_refuses_the_enqueue,
    a_full_event_table_refuses_the_enqueue,
}

/// Runs a kernel on a queue of its own, since a driver may give up a queue after a failure.
fn has_failed(app: &Application, kernel: &Kernel, gate_status: i32) -> Result<bool> {
    let (queue, gate) = (CommandQueue::create_default_with_properties(&app.context, 0, 0)?, Gate::new(app)?);
    let (_default, event) =
        (app.default_device_queue(QUEUE_BYTES)?, launch(&queue, kernel, &[gate.0.get()])?);
    gate.set(gate_status)?;
    _ = event.wait();
    Ok(event.command_execution_status()?.0 < 0)
}

/// Gives whether it failed, and what it wrote.
fn outcome(app: &Application, name: &str, argument: i32, gate_status: i32) -> Result<(bool, [u32; 2])> {
    let (kernel, out) = app.kernel(&app.program("faults")?, name)?;
    set(&kernel, 1, argument)?;
    Ok((has_failed(app, &kernel, gate_status)?, app.words(&out)?))
}

fn an_event_that_is_never_set_fails_the_root(app: &Application) -> Result<()> {
    assert_eq!(outcome(app, "wait_for_user", 1, 0)?, (true, [0, 1]));
    assert_eq!(outcome(app, "wait_for_user", 0, 0)?, (false, [1, 1]));
    Ok(())
}

fn a_failed_event_ends_only_its_waiters(app: &Application) -> Result<()> {
    assert_eq!(outcome(app, "wait_for_user", -7, 0)?, (true, [0, 1]));
    Ok(())
}

fn a_child_that_cannot_start_fails_the_root(app: &Application) -> Result<()> {
    assert_eq!(outcome(app, "with_local", i32::MAX, 0)?, (true, [0, 0]));
    Ok(())
}

fn a_root_whose_event_fails_never_runs(app: &Application) -> Result<()> {
    assert_eq!(outcome(app, "wait_for_user", 0, CL_OUT_OF_RESOURCES)?, (true, [0, 0]));
    Ok(())
}

/// With `-g` the kernel is told why. Gives the other words, which are the same either way.
fn refusals(app: &Application, name: &str, reason: i32) -> Result<[u32; 2]> {
    const ENQUEUE_FAILURE: i32 = -101;
    let _small_default = app.default_device_queue(1 << 12)?;
    let run = |options| app.result_of(&app.build(&app.module("faults")?, options)?, name);
    let ([terse, accepted, ran], explained) = (run("")?, run("-g")?);
    assert_eq!((terse as i32, explained), (ENQUEUE_FAILURE, [reason as u32, accepted, ran]));
    Ok([accepted, ran])
}

fn a_full_queue_refuses_the_enqueue(app: &Application) -> Result<()> {
    const DEVICE_QUEUE_FULL: i32 = -161;
    let [accepted, ran] = refusals(app, "fill_queue", DEVICE_QUEUE_FULL)?;
    assert!(accepted > 100 && ran == accepted, "{ran} of {accepted}");
    Ok(())
}

fn a_full_event_table_refuses_the_enqueue(app: &Application) -> Result<()> {
    const EVENT_ALLOCATION_FAILURE: i32 = -100;
    let [made, ran] = refusals(app, "fill_events", EVENT_ALLOCATION_FAILURE)?;
    assert!(made >= app.device.max_on_device_events()? && ran == 0, "{made}, {ran}");
    Ok(())
}
