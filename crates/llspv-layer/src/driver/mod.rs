//! Safe calls to the next layer, or to the driver.
//!
//! A handle here is one that the driver gave, or that the application passed and keeps alive as OpenCL requires. All
//! pointers that go down are to memory that outlives the call, unless a function says how it does otherwise.

mod commands;
mod programs;

use std::ffi::c_void;
use std::hash::Hash;
use std::ops::Deref;
use std::ptr;
use std::sync::OnceLock;

use bytemuck::{Pod, Zeroable};
use opencl_sys::cl_icd::cl_icd_dispatch;
use opencl_sys::*;

pub use commands::with_event;

/// One of OpenCL's error codes.
pub type Status = cl_int;
pub type Result<T> = std::result::Result<T, Status>;

pub struct Table(pub cl_icd_dispatch);

// SAFETY: its only pointers are to functions.
unsafe impl Send for Table {}
unsafe impl Sync for Table {}

pub static NEXT: OnceLock<Table> = OnceLock::new();

/// Calls an entry of the next table, or returns an error if it has none.
macro_rules! call {
    ($name:ident($($argument:expr),* $(,)?)) => {{
        let function = $crate::driver::NEXT.get().and_then(|table| table.0.$name);
        let function = function.ok_or(opencl_sys::CL_INVALID_OPERATION)?;
        #[allow(unused_unsafe, reason = "an argument may have its own block")]
        unsafe { function($($argument),*) }
    }};
}

/// As `call`, for an entry that gives a handle and whose last parameter, which is left out, is for its status.
macro_rules! create {
    ($name:ident($($argument:expr),* $(,)?)) => {{
        let mut status = opencl_sys::CL_SUCCESS;
        let raw = $crate::driver::call!($name($($argument,)* &raw mut status));
        $crate::driver::check(status).map(|()| $crate::driver::Owned::adopt(raw))
    }};
}

/// As `call`, for an entry that ends with the three parameters of a query, which are left out.
macro_rules! query {
    ($name:ident($($argument:expr),* $(,)?)) => {
        $crate::driver::answer_of(|size, value, size_ret| {
            $crate::driver::check($crate::driver::call!($name($($argument,)* size, value, size_ret)))
        })
    };
}

pub(crate) use {call, create, query};

pub fn check(status: Status) -> Result<()> {
    if status == CL_SUCCESS { Ok(()) } else { Err(status) }
}

/// The bytes that a query gives.
#[derive(Default)]
pub struct Answer(pub Vec<u8>);

pub fn answer_of(ask: impl Fn(usize, *mut c_void, *mut usize) -> Result<()>) -> Result<Answer> {
    let mut size = 0;
    ask(0, ptr::null_mut(), &raw mut size)?;
    // Drivers store whole values, so the memory must be aligned for any.
    let mut words = vec![0_u64; size.div_ceil(size_of::<u64>())];
    if size > 0 {
        ask(size, words.as_mut_ptr().cast(), ptr::null_mut())?;
    }
    Ok(Answer(bytemuck::cast_slice(&words)[..size].to_vec()))
}

impl Answer {
    pub fn of<T: Pod>(value: T) -> Self {
        Self::of_list(&[value])
    }

    pub fn of_list<T: Pod>(values: &[T]) -> Self {
        Self(bytemuck::cast_slice(values).to_vec())
    }

    pub fn of_text(text: &str) -> Self {
        Self([text.as_bytes(), &[0]].concat())
    }

    pub fn value<T: Pod>(&self) -> Result<T> {
        bytemuck::try_pod_read_unaligned(&self.0).map_err(|_| CL_INVALID_VALUE)
    }

    pub fn list<T: Pod>(&self) -> Vec<T> {
        bytemuck::pod_collect_to_vec(&self.0)
    }

    pub fn text(&self) -> String {
        String::from_utf8_lossy(&self.0).trim_end_matches('\0').to_owned()
    }
}

pub trait Object: Pod + Eq + Hash {
    fn raw(self) -> *mut c_void {
        ptr::with_exposed_provenance_mut(bytemuck::cast(self))
    }

    fn of(raw: *mut c_void) -> Self {
        bytemuck::cast(raw.expose_provenance())
    }

    fn retain(self) -> Result<()>;
    fn release(self) -> Result<()>;
    fn info(self, name: cl_uint) -> Result<Answer>;

    fn get<T: Pod>(self, name: cl_uint) -> Result<T> {
        self.info(name)?.value()
    }

    fn share(self) -> Result<Owned<Self>> {
        self.retain().map(|()| Owned(self))
    }
}

macro_rules! objects {
    ($($name:ident: $retain:ident, $release:ident, $info:ident;)*) => {$(
        #[derive(Clone, Copy, Default, PartialEq, Eq, Hash, Pod, Zeroable)]
        #[repr(transparent)]
        pub struct $name(usize);

        impl Object for $name {
            fn retain(self) -> Result<()> {
                check(call!($retain(self.raw())))
            }

            fn release(self) -> Result<()> {
                check(call!($release(self.raw())))
            }

            fn info(self, name: cl_uint) -> Result<Answer> {
                query!($info(self.raw(), name))
            }
        }
    )*};
}

objects! {
    Context: clRetainContext, clReleaseContext, clGetContextInfo;
    Device: clRetainDevice, clReleaseDevice, clGetDeviceInfo;
    Event: clRetainEvent, clReleaseEvent, clGetEventInfo;
    Kernel: clRetainKernel, clReleaseKernel, clGetKernelInfo;
    Memory: clRetainMemObject, clReleaseMemObject, clGetMemObjectInfo;
    Program: clRetainProgram, clReleaseProgram, clGetProgramInfo;
    Queue: clRetainCommandQueue, clReleaseCommandQueue, clGetCommandQueueInfo;
    Sampler: clRetainSampler, clReleaseSampler, clGetSamplerInfo;
}

/// One reference to an object.
pub struct Owned<T: Object>(T);

impl<T: Object> Owned<T> {
    pub fn adopt(raw: *mut c_void) -> Self {
        Self(T::of(raw))
    }
}

impl<T: Object> Deref for Owned<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T: Object> Drop for Owned<T> {
    fn drop(&mut self) {
        // It fails only for a handle that is not valid, and then there is nothing to release.
        _ = self.0.release();
    }
}

/// A list as OpenCL takes one: null if it is empty.
fn list<T: Object>(objects: &[T]) -> *const *mut c_void {
    if objects.is_empty() { ptr::null() } else { objects.as_ptr().cast() }
}

impl llspv::DeviceQueries for Device {
    fn platform_info(&self, name: u32) -> Option<Vec<u8>> {
        let platform = ptr::with_exposed_provenance_mut(self.get(CL_DEVICE_PLATFORM).ok()?);
        query!(clGetPlatformInfo(platform, name)).ok().map(|answer| answer.0)
    }

    fn device_info(&self, name: u32) -> Option<Vec<u8>> {
        self.info(name).ok().map(|answer| answer.0)
    }

    fn device_strings(&self, name: u32) -> Option<Vec<String>> {
        // SAFETY: cl_khr_spirv_queries makes each a string that lives as long as the device.
        let string = |address| unsafe { std::ffi::CStr::from_ptr(ptr::with_exposed_provenance(address)) };
        Some(self.info(name).ok()?.list().into_iter().map(|it| string(it).to_string_lossy().into()).collect())
    }
}
