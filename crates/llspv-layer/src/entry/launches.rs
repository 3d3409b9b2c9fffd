//! Launches and their events.

use std::ffi::c_void;
use std::ptr;

use opencl_sys::*;

use super::{handles, optional, reply, status};
use crate::driver::{Answer, Event, Object, Queue, Result, call, check, with_event};
use crate::kernel::KERNELS;
use crate::launch;
use crate::launch::event::EVENTS;
use crate::range::NdRange;

/// The arguments that both kinds of launch have.
struct Request {
    queue: cl_command_queue,
    kernel: cl_kernel,
    wait_count: cl_uint,
    awaited: *const cl_event,
    event_ret: *mut cl_event,
}

impl Request {
    /// `forward` hands the call to the driver, with this kernel and this place for the event.
    unsafe fn run(
        self,
        range: impl FnOnce() -> Result<NdRange>,
        forward: impl FnOnce(cl_kernel, *mut cl_event) -> Result<()>,
    ) -> Result<()> {
        let queue = Queue::of(self.queue);
        let _turn = launch::turn_on(queue);
        let Some(kernel) = KERNELS.get(Object::of(self.kernel)) else {
            return forward(self.kernel, self.event_ret);
        };
        let (instance, range) = (kernel.on_queue(queue)?, range());
        if launch::needs_host(instance, range.as_ref().ok())? {
            let awaited =
                unsafe { handles(self.awaited, self.wait_count) }.ok_or(CL_INVALID_EVENT_WAIT_LIST)?;
            let event = launch::enqueue(instance, queue, range?, awaited)?;
            if !self.event_ret.is_null() {
                unsafe { *self.event_ret = event.register().raw() };
            }
            return Ok(());
        }
        if !instance.executable.needs_finalizing() {
            return forward(instance.handle.raw(), self.event_ret);
        }
        let event = with_event(|event| forward(instance.handle.raw(), event))?;
        if !self.event_ret.is_null() {
            unsafe { *self.event_ret = event.retain().map(|()| event.raw())? };
        }
        instance.executable.finalize_after(event);
        Ok(())
    }
}

pub unsafe extern "C" fn range(
    queue: cl_command_queue,
    kernel: cl_kernel,
    dimensions: cl_uint,
    offset: *const usize,
    global: *const usize,
    local: *const usize,
    wait_count: cl_uint,
    awaited: *const cl_event,
    event_ret: *mut cl_event,
) -> cl_int {
    let range = || {
        let count =
            Some(dimensions as usize).filter(|it| (1..=3).contains(it)).ok_or(CL_INVALID_WORK_DIMENSION)?;
        let [offset, global, local] = [offset, global, local].map(|sizes| unsafe { optional(sizes, count) });
        let error = if local.is_some_and(|it| it.contains(&0)) {
            CL_INVALID_WORK_GROUP_SIZE
        } else {
            CL_INVALID_GLOBAL_OFFSET
        };
        NdRange::new(offset.unwrap_or_default(), global.unwrap_or(&[0]), local).ok_or(error)
    };
    let forward = |kernel, event_ret| {
        check(call!(clEnqueueNDRangeKernel(
            queue, kernel, dimensions, offset, global, local, wait_count, awaited, event_ret
        )))
    };
    status(|| unsafe { Request { queue, kernel, wait_count, awaited, event_ret }.run(range, forward) })
}

pub unsafe extern "C" fn task(
    queue: cl_command_queue,
    kernel: cl_kernel,
    wait_count: cl_uint,
    awaited: *const cl_event,
    event_ret: *mut cl_event,
) -> cl_int {
    let forward =
        |kernel, event_ret| check(call!(clEnqueueTask(queue, kernel, wait_count, awaited, event_ret)));
    status(|| unsafe {
        Request { queue, kernel, wait_count, awaited, event_ret }.run(|| Ok(NdRange::SINGLE), forward)
    })
}

pub unsafe extern "C" fn event_info(
    event: cl_event,
    name: cl_event_info,
    size: usize,
    value: *mut c_void,
    size_ret: *mut usize,
) -> cl_int {
    status(|| match EVENTS.get(Event::of(event)).and_then(|ours| ours.info(name)) {
        Some(answer) => unsafe { reply(answer, size, value, size_ret) },
        None => check(call!(clGetEventInfo(event, name, size, value, size_ret))),
    })
}

pub unsafe extern "C" fn profiling_info(
    event: cl_event,
    name: cl_profiling_info,
    size: usize,
    value: *mut c_void,
    size_ret: *mut usize,
) -> cl_int {
    status(|| match EVENTS.get(Event::of(event)) {
        Some(ours) => unsafe { reply(Answer::of(ours.time(name)?), size, value, size_ret) },
        None => check(call!(clGetEventProfilingInfo(event, name, size, value, size_ret))),
    })
}

/// A callback may ask about an event that the application has released, so the layer holds it until then.
pub unsafe extern "C" fn set_callback(
    event: cl_event,
    awaited_status: cl_int,
    notify: Option<unsafe extern "C" fn(cl_event, cl_int, *mut c_void)>,
    data: *mut c_void,
) -> cl_int {
    status(|| {
        let (handle, address) = (Event::of(event), data.expose_provenance());
        let Some((held, notify)) = EVENTS.hold(handle).zip(notify) else {
            return check(call!(clSetEventCallback(event, awaited_status, notify, data)));
        };
        handle.when(awaited_status, move |status| {
            unsafe { notify(handle.raw(), status, ptr::with_exposed_provenance_mut(address)) };
            drop(held);
        })
    })
}
