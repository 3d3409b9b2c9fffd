//! Queues, buffers and events.

use std::ffi::c_void;
use std::panic::{self, AssertUnwindSafe};
use std::ptr::{null, null_mut};

use opencl_sys::*;

use super::{
    Context, Device, Event, Kernel, Memory, Object, Owned, Queue, Result, Status, call, check, create, list,
    query,
};
use crate::range::NdRange;

impl Context {
    pub fn queue(self, device: Device, properties: cl_command_queue_properties) -> Result<Owned<Queue>> {
        create!(clCreateCommandQueue(self.raw(), device.raw(), properties))
    }

    pub fn buffer(self, size: usize) -> Result<Owned<Memory>> {
        create!(clCreateBuffer(self.raw(), CL_MEM_READ_WRITE, size, null_mut()))
    }

    /// A buffer that keeps its address, by `cl_ext_buffer_device_address`.
    pub fn pinned_buffer(self, size: usize) -> Result<Owned<Memory>> {
        const DEVICE_PRIVATE_ADDRESS: cl_mem_properties = 0x5000;
        let properties = [DEVICE_PRIVATE_ADDRESS, CL_TRUE.into(), 0];
        create!(clCreateBufferWithProperties(
            self.raw(),
            properties.as_ptr(),
            CL_MEM_READ_WRITE,
            size,
            null_mut()
        ))
    }

    pub fn user_event(self) -> Result<Owned<Event>> {
        create!(clCreateUserEvent(self.raw()))
    }
}

pub fn with_event(enqueue: impl FnOnce(*mut cl_event) -> Result<()>) -> Result<Owned<Event>> {
    let mut event = null_mut();
    enqueue(&raw mut event).map(|()| Owned::adopt(event))
}

/// Waits for a queue when it is dropped.
struct Finishing(Queue);

impl Drop for Finishing {
    fn drop(&mut self) {
        // After a failure, the commands that are left have been abandoned.
        _ = self.0.finish();
    }
}

impl Queue {
    pub fn finish(self) -> Result<()> {
        check(call!(clFinish(self.raw())))
    }

    pub fn marker(self, awaited: &[Event]) -> Result<Owned<Event>> {
        with_event(|event| {
            check(call!(clEnqueueMarkerWithWaitList(self.raw(), awaited.len() as u32, list(awaited), event)))
        })
    }

    pub fn launch(self, kernel: Kernel, range: &NdRange) -> Result<()> {
        self.enqueue_launch(kernel, range, null_mut())
    }

    pub fn launch_with_event(self, kernel: Kernel, range: &NdRange) -> Result<Owned<Event>> {
        with_event(|event| self.enqueue_launch(kernel, range, event))
    }

    fn enqueue_launch(self, kernel: Kernel, range: &NdRange, event: *mut cl_event) -> Result<()> {
        let (offset, global) = (range.offset.as_ptr(), range.global.as_ptr());
        let (dimensions, local) =
            (range.dimensions as u32, range.local.as_ref().map_or(null(), |it| it.as_ptr()));
        check(call!(clEnqueueNDRangeKernel(
            self.raw(),
            kernel.raw(),
            dimensions,
            offset,
            global,
            local,
            0,
            null(),
            event
        )))
    }

    /// Fills the start of a buffer with zeros.
    pub fn zero(self, buffer: Memory, size: usize, awaited: &[Event]) -> Result<Owned<Event>> {
        let (zero, count) = (c"".as_ptr().cast(), awaited.len() as u32);
        with_event(|event| {
            check(call!(clEnqueueFillBuffer(
                self.raw(),
                buffer.raw(),
                zero,
                1,
                0,
                size,
                count,
                list(awaited),
                event
            )))
        })
    }

    /// Enqueues each write to its offset, and calls `then`. It returns only when the queue is empty, and so has no more
    /// use for the bytes.
    pub fn after_writes<T>(
        self,
        buffer: Memory,
        writes: &[(u32, Vec<u8>)],
        then: impl FnOnce() -> Result<T>,
    ) -> Result<T> {
        let _finishing = Finishing(self);
        for (offset, bytes) in writes {
            let (offset, size, source) = (*offset as usize, bytes.len(), bytes.as_ptr().cast());
            check(call!(clEnqueueWriteBuffer(
                self.raw(),
                buffer.raw(),
                CL_FALSE,
                offset,
                size,
                source,
                0,
                null(),
                null_mut()
            )))?;
        }
        then()
    }

    pub fn read(self, buffer: Memory, offset: usize, size: usize) -> Result<Vec<u8>> {
        let mut bytes = vec![0_u8; size];
        let target = bytes.as_mut_ptr().cast();
        let event = with_event(|event| {
            check(call!(clEnqueueReadBuffer(
                self.raw(),
                buffer.raw(),
                CL_TRUE,
                offset,
                size,
                target,
                0,
                null(),
                event
            )))
        })?;
        // A blocking call need not report that an earlier command's failure has ended it.
        check(event.status()?.min(CL_COMPLETE)).map(|()| bytes)
    }
}

impl Event {
    pub fn status(self) -> Result<Status> {
        self.get(CL_EVENT_COMMAND_EXECUTION_STATUS)
    }

    pub fn set_status(self, status: Status) -> Result<()> {
        check(call!(clSetUserEventStatus(self.raw(), status)))
    }

    pub fn time(self, name: cl_profiling_info) -> Result<u64> {
        query!(clGetEventProfilingInfo(self.raw(), name))?.value()
    }

    /// Has the driver call `then` when the event reaches a status, or fails. It must not block.
    pub fn when<F: FnOnce(Status) + Send + 'static>(self, status: Status, then: F) -> Result<()> {
        unsafe extern "C" fn notify<F: FnOnce(Status)>(_: cl_event, status: Status, then: *mut c_void) {
            // SAFETY: it is the box below, and the driver calls this once.
            let then = unsafe { Box::from_raw(then.cast::<F>()) };
            _ = panic::catch_unwind(AssertUnwindSafe(|| then(status)));
        }
        let then = Box::into_raw(Box::new(then));
        let register =
            || check(call!(clSetEventCallback(self.raw(), status, Some(notify::<F>), then.cast())));
        // SAFETY: the driver has not taken the box.
        register().inspect_err(|_| drop(unsafe { Box::from_raw(then) }))
    }
}
