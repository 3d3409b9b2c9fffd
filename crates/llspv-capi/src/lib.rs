//! llspv's C library. The comments here become those of `include/llspv.h`.

#![allow(unsafe_code, reason = "this is the C API")]

mod device;
mod options;
mod outcome;
mod wording;

use std::ffi::{c_char, c_void};
use std::panic::{AssertUnwindSafe, catch_unwind};

use options::Options;
use outcome::{Outcome, SpecConstant, Status};

/// The library's version, such as "0.1.0". The string is never freed.
#[unsafe(no_mangle)]
pub extern "C" fn llspv_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

/// Translates LLVM text or bitcode to SPIR-V. The caller frees the result, which is never NULL.
///
/// # Safety
/// `input` points to `size` bytes. `options` is NULL, for the defaults, or is not changed meanwhile.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn llspv_to_spirv(
    options: *const Options,
    input: *const c_void,
    size: usize,
) -> *mut Outcome {
    let options = unsafe { options.as_ref() }.cloned().unwrap_or_default();
    unsafe {
        guarded(input, size, |input| {
            llspv::to_spirv(input, &options.values.to_spirv()).map(Outcome::with_data)
        })
    }
}

/// Translates SPIR-V to LLVM IR. The caller frees the result, which is never NULL.
///
/// # Safety
/// As for `llspv_to_spirv`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn llspv_to_llvm(
    options: *const Options,
    input: *const c_void,
    size: usize,
) -> *mut Outcome {
    let options = unsafe { options.as_ref() }.cloned().unwrap_or_default();
    unsafe {
        guarded(input, size, |input| llspv::to_llvm(input, &options.values.to_llvm()).map(Outcome::with_data))
    }
}

/// Checks a SPIR-V module's device-side enqueue operands. The first fault is the result's error.
///
/// # Safety
/// `input` points to `size` bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn llspv_check_enqueue(input: *const c_void, size: usize) -> *mut Outcome {
    let check = |input: &[u8]| {
        llspv::check_enqueue(input)?.faults().first().cloned().map_or(Ok(Outcome::default()), Err)
    };
    unsafe { guarded(input, size, check) }
}

/// Lists a SPIR-V module's specialisation constants, for `llspv_result_spec_constants`.
///
/// # Safety
/// `input` points to `size` bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn llspv_list_spec_constants(input: *const c_void, size: usize) -> *mut Outcome {
    let list = |input: &[u8]| {
        let constants = llspv::spec_constants(input)?.into_iter();
        Ok(Outcome::with_constants(
            constants.map(|it| SpecConstant { id: it.id(), size: it.size() }).collect(),
        ))
    };
    unsafe { guarded(input, size, list) }
}

unsafe fn bytes_at<'a>(start: *const c_void, size: usize) -> &'a [u8] {
    if start.is_null() { &[] } else { unsafe { std::slice::from_raw_parts(start.cast(), size) } }
}

/// Runs `work` on the caller's bytes, so that no panic reaches C.
unsafe fn guarded(
    input: *const c_void,
    size: usize,
    work: impl FnOnce(&[u8]) -> Result<Outcome, llspv::Error>,
) -> *mut Outcome {
    let input = unsafe { bytes_at(input, size) };
    let outcome = match catch_unwind(AssertUnwindSafe(|| work(input))) {
        Ok(result) => result.unwrap_or_else(|error| Outcome::from(&error)),
        Err(_) => Outcome::failed(Status::Bug, "llspv panicked; please report it, with the input"),
    };
    Box::into_raw(Box::new(outcome))
}
