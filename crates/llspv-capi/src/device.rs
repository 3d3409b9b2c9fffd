//! Device profiles. The caller lends its own OpenCL functions, so this library links to no ICD loader.

use std::ffi::{CStr, c_char, c_void};
use std::ptr::null_mut;

use llspv::{Device, DeviceQueries};

use crate::options::Options;
use crate::outcome::{Outcome, Status};

/// `clGetPlatformInfo` or `clGetDeviceInfo`.
pub type GetInfo = unsafe extern "system" fn(
    object: *mut c_void,
    query: u32,
    size: usize,
    value: *mut c_void,
    size_out: *mut usize,
) -> i32;

const DEVICE_PLATFORM: u32 = 0x1031;

struct Lent {
    get_platform_info: GetInfo,
    get_device_info: GetInfo,
    device: *mut c_void,
}

unsafe fn ask(get_info: GetInfo, object: *mut c_void, query: u32) -> Option<Vec<u8>> {
    let mut size = 0;
    if unsafe { get_info(object, query, 0, null_mut(), &raw mut size) } != 0 {
        return None;
    }
    let mut answer = vec![0; size];
    (size == 0 || unsafe { get_info(object, query, size, answer.as_mut_ptr().cast(), null_mut()) } == 0)
        .then_some(answer)
}

impl Lent {
    fn pointers(&self, query: u32) -> Option<Vec<*mut c_void>> {
        let pointer = |&bytes| std::ptr::with_exposed_provenance_mut(usize::from_ne_bytes(bytes));
        Some(self.device_info(query)?.as_chunks().0.iter().map(pointer).collect())
    }
}

impl DeviceQueries for Lent {
    fn platform_info(&self, query: u32) -> Option<Vec<u8>> {
        unsafe { ask(self.get_platform_info, *self.pointers(DEVICE_PLATFORM)?.first()?, query) }
    }

    fn device_info(&self, query: u32) -> Option<Vec<u8>> {
        unsafe { ask(self.get_device_info, self.device, query) }
    }

    fn device_strings(&self, query: u32) -> Option<Vec<String>> {
        let string =
            |pointer: *mut c_void| unsafe { CStr::from_ptr(pointer.cast()) }.to_string_lossy().into_owned();
        Some(self.pointers(query)?.into_iter().map(string).collect())
    }
}

/// Gives the text of a profile file for a `cl_device_id`. The caller frees the result, which is never NULL.
///
/// # Safety
/// The functions are `clGetPlatformInfo` and `clGetDeviceInfo`, and `device` is one that they know.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn llspv_describe_device(
    get_platform_info: GetInfo,
    get_device_info: GetInfo,
    device: *mut c_void,
) -> Box<Outcome> {
    Box::new(match Device::from_queries(&Lent { get_platform_info, get_device_info, device }) {
        Ok(device) => Outcome::with_data(device.to_string().into_bytes()),
        Err(fault) => Outcome::failed(Status::Unsupported, &fault.to_string()),
    })
}

/// As the option `device`, for the text of a profile. Gives NULL or a complaint, as `llspv_options_set` does.
///
/// # Safety
/// `profile` points to `size` bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn llspv_options_set_profile(
    options: &mut Options,
    profile: *const c_void,
    size: usize,
) -> *const c_char {
    match Device::from_profile(&String::from_utf8_lossy(unsafe { crate::slice(profile.cast(), size) })) {
        Ok(device) => {
            options.values.set_device(device);
            std::ptr::null()
        }
        Err(fault) => options.complain(fault.to_string()),
    }
}

/// Fails if the options' device lacks anything that a SPIR-V module needs as it stands.
///
/// # Safety
/// `input` points to `size` bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn llspv_check_device(
    options: &Options,
    input: *const c_void,
    size: usize,
) -> *mut Outcome {
    let check = |input: &[u8]| match options.values.device() {
        Some(device) => llspv::check_device(input, device).map(|()| Outcome::default()),
        None => Ok(Outcome::failed(Status::Invalid, "the options name no device; set device")),
    };
    unsafe { crate::guarded(input, size, check) }
}
