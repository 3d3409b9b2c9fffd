//! The functions that the ICD loader calls. Each hands what is not the layer's business straight to the next table.
//!
//! They trust the application's pointers as far as OpenCL tells it what they must point to, and let no panic out.

mod kernels;
mod launches;
mod programs;
mod queues;

use std::ffi::{CStr, c_char, c_void};
use std::panic::{self, AssertUnwindSafe};
use std::sync::OnceLock;
use std::{mem, ptr, slice};

use opencl_sys::cl_icd::cl_icd_dispatch;
use opencl_sys::cl_layer::*;
use opencl_sys::*;

use crate::device_queue::QUEUES;
use crate::driver::{Answer, NEXT, Object, Result, Table};
use crate::kernel::KERNELS;
use crate::launch::event::EVENTS;
use crate::program::PROGRAMS;
use crate::registry::Registry;

const ENTRY_COUNT: usize = size_of::<cl_icd_dispatch>() / size_of::<usize>();

#[unsafe(no_mangle)]
unsafe extern "C" fn clGetLayerInfo(
    name: cl_layer_info,
    size: usize,
    value: *mut c_void,
    size_ret: *mut usize,
) -> cl_int {
    status(|| {
        let answer = match name {
            CL_LAYER_API_VERSION => Answer::of(CL_LAYER_API_VERSION_100),
            CL_LAYER_NAME => Answer::of_text(concat!("llspv ", env!("CARGO_PKG_VERSION"))),
            _ => return Err(CL_INVALID_VALUE),
        };
        unsafe { reply(answer, size, value, size_ret) }
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn clInitLayer(
    count: cl_uint,
    next: *const cl_icd_dispatch,
    count_ret: *mut cl_uint,
    table_ret: *mut *const cl_icd_dispatch,
) -> cl_int {
    static OURS: OnceLock<Table> = OnceLock::new();
    status(|| {
        if next.is_null() || count_ret.is_null() || table_ret.is_null() {
            return Err(CL_INVALID_VALUE);
        }
        // The loader's table may be longer or shorter than ours.
        let count = ENTRY_COUNT.min(count as usize);
        let copy_of_next = || unsafe {
            let mut table: cl_icd_dispatch = mem::zeroed();
            ptr::copy_nonoverlapping(next.cast::<usize>(), (&raw mut table).cast(), count);
            table
        };
        // If it is listed twice, a second start would have it call itself.
        NEXT.set(Table(copy_of_next())).map_err(|_| CL_INVALID_OPERATION)?;
        let ours = OURS.get_or_init(|| Table(with_our_entries(copy_of_next())));
        unsafe { (*count_ret, *table_ret) = (count as cl_uint, &raw const ours.0) };
        Ok(())
    })
}

macro_rules! counted {
    ($registry:ident.$method:ident) => {{
        unsafe extern "C" fn entry(handle: *mut c_void) -> cl_int {
            status(|| count(&$registry, handle, Registry::$method, Object::$method))
        }
        Some(entry)
    }};
}

fn with_our_entries(next: cl_icd_dispatch) -> cl_icd_dispatch {
    cl_icd_dispatch {
        clGetDeviceInfo: Some(queues::device_info),
        clCreateCommandQueueWithProperties: Some(queues::create),
        clSetDefaultDeviceCommandQueue: Some(queues::set_default),
        clGetCommandQueueInfo: Some(queues::info),
        clRetainCommandQueue: counted!(QUEUES.retain),
        clReleaseCommandQueue: counted!(QUEUES.release),

        clCreateProgramWithIL: Some(programs::of_il),
        clCreateProgramWithBinary: Some(programs::of_binaries),
        clSetProgramSpecializationConstant: Some(programs::specialize),
        clBuildProgram: Some(programs::build),
        clCompileProgram: Some(programs::compile),
        clLinkProgram: Some(programs::link),
        clGetProgramInfo: Some(programs::info),
        clGetProgramBuildInfo: Some(programs::build_info),
        clRetainProgram: counted!(PROGRAMS.retain),
        clReleaseProgram: counted!(PROGRAMS.release),

        clCreateKernel: Some(kernels::create),
        clCreateKernelsInProgram: Some(kernels::create_all),
        clCloneKernel: Some(kernels::duplicate),
        clSetKernelArg: Some(kernels::set),
        clSetKernelArgSVMPointer: Some(kernels::set_shared),
        clSetKernelExecInfo: Some(kernels::set_exec_info),
        clGetKernelInfo: Some(kernels::info),
        clGetKernelArgInfo: Some(kernels::argument_info),
        clGetKernelWorkGroupInfo: Some(kernels::group_info),
        clGetKernelSubGroupInfo: Some(kernels::sub_group_info),
        clRetainKernel: counted!(KERNELS.retain),
        clReleaseKernel: counted!(KERNELS.release),

        clEnqueueNDRangeKernel: Some(launches::range),
        clEnqueueTask: Some(launches::task),
        clGetEventInfo: Some(launches::event_info),
        clGetEventProfilingInfo: Some(launches::profiling_info),
        clSetEventCallback: Some(launches::set_callback),
        clRetainEvent: counted!(EVENTS.retain),
        clReleaseEvent: counted!(EVENTS.release),
        ..next
    }
}

/// Changes the count of references where it is kept.
fn count<H: Object, T, R>(
    registry: &Registry<H, T>,
    raw: *mut c_void,
    here: impl FnOnce(&Registry<H, T>, H) -> Option<R>,
    in_driver: impl FnOnce(H) -> Result<()>,
) -> Result<()> {
    here(registry, H::of(raw)).map_or_else(|| in_driver(H::of(raw)), |_| Ok(()))
}

fn guarded<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    panic::catch_unwind(AssertUnwindSafe(work)).unwrap_or(Err(CL_OUT_OF_HOST_MEMORY))
}

fn status(work: impl FnOnce() -> Result<()>) -> cl_int {
    guarded(work).err().unwrap_or(CL_SUCCESS)
}

/// For a function that gives a handle. `work` finds its status already stored as a success, and may hand on `status_ret`.
unsafe fn created(status_ret: *mut cl_int, work: impl FnOnce() -> Result<*mut c_void>) -> *mut c_void {
    unsafe { store(status_ret, CL_SUCCESS) };
    guarded(work).unwrap_or_else(|status| {
        unsafe { store(status_ret, status) };
        ptr::null_mut()
    })
}

/// Through a pointer that may be null.
unsafe fn store<T>(place: *mut T, value: T) {
    if !place.is_null() {
        unsafe { place.write(value) }
    }
}

/// Ends a query.
unsafe fn reply(answer: Answer, size: usize, value: *mut c_void, size_ret: *mut usize) -> Result<()> {
    if !value.is_null() {
        if size < answer.0.len() {
            return Err(CL_INVALID_VALUE);
        }
        unsafe { ptr::copy_nonoverlapping(answer.0.as_ptr(), value.cast(), answer.0.len()) };
    }
    unsafe { store(size_ret, answer.0.len()) };
    Ok(())
}

unsafe fn optional<'a, T>(first: *const T, count: usize) -> Option<&'a [T]> {
    (!first.is_null()).then(|| unsafe { slice::from_raw_parts(first, count) })
}

/// A list of handles, which is null just if it is empty.
unsafe fn handles<'a, T: Object>(first: *const *mut c_void, count: cl_uint) -> Option<&'a [T]> {
    (first.is_null() == (count == 0))
        .then(|| unsafe { optional(first.cast(), count as usize) }.unwrap_or_default())
}

unsafe fn text(string: *const c_char) -> Option<String> {
    (!string.is_null()).then(|| unsafe { CStr::from_ptr(string) }.to_string_lossy().into_owned())
}
