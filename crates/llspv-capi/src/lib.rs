//! llspv's C library. The comments here become those of `include/llspv.h`.

#![allow(unsafe_code, reason = "this is the C API")]

mod device;
mod options;
mod outcome;
mod wording;

use std::ffi::{CStr, c_char, c_void};
use std::panic::{AssertUnwindSafe, catch_unwind};

use options::Options;
use outcome::{Outcome, Status};

/// The library's version, such as "0.2.0". The string is never freed.
#[unsafe(no_mangle)]
pub extern "C" fn llspv_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

/// Translates LLVM text or bitcode to SPIR-V. With the option `device`, `only-kernels` or `strip-debug`, the input may be
/// SPIR-V too. The caller frees the result, which is never NULL.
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

/// One of the inputs of `llspv_link`.
#[repr(C)]
pub struct Input {
    /// What reports call it, or NULL for its number.
    pub name: *const c_char,
    /// LLVM IR or SPIR-V, in any form.
    pub data: *const c_void,
    pub size: usize,
}

/// Joins any mix of LLVM IR and SPIR-V into one SPIR-V module. The caller frees the result, which is never NULL.
///
/// # Safety
/// `inputs` points to `count` inputs, each with `size` bytes of data. `options` is as for `llspv_to_spirv`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn llspv_link(
    options: *const Options,
    inputs: *const Input,
    count: usize,
) -> *mut Outcome {
    let options = unsafe { options.as_ref() }.cloned().unwrap_or_default();
    let inputs = unsafe { slice(inputs, count) };
    let name = |(number, input): (usize, &Input)| match input.name.is_null() {
        true => format!("<input {number}>"),
        false => unsafe { CStr::from_ptr(input.name) }.to_string_lossy().into_owned(),
    };
    let names: Vec<String> = (1..).zip(inputs).map(name).collect();
    let named = |(input, name): (&Input, _)| llspv::Input {
        name,
        bytes: unsafe { slice(input.data.cast(), input.size) },
    };
    let inputs: Vec<_> = inputs.iter().zip(names.iter().map(String::as_str)).map(named).collect();
    without_panic(|| llspv::link(&inputs, &options.values.to_spirv()).map(|it| Outcome::with_data(it.into())))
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
    let list = |input: &[u8]| Ok(Outcome::with_constants(&llspv::spec_constants(input)?));
    unsafe { guarded(input, size, list) }
}

/// Reads what a SPIR-V module declares, for `llspv_result_capability` and `llspv_result_extension`.
///
/// # Safety
/// `input` points to `size` bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn llspv_describe(input: *const c_void, size: usize) -> *mut Outcome {
    unsafe { guarded(input, size, |input| llspv::describe(input).map(Outcome::with_description)) }
}

/// Runs `work` on the caller's bytes, so that no panic reaches C.
unsafe fn guarded(
    input: *const c_void,
    size: usize,
    work: impl FnOnce(&[u8]) -> Result<Outcome, llspv::Error>,
) -> *mut Outcome {
    without_panic(|| work(unsafe { slice(input.cast(), size) }))
}

/// NULL is empty.
unsafe fn slice<'a, T>(first: *const T, count: usize) -> &'a [T] {
    if first.is_null() { &[] } else { unsafe { std::slice::from_raw_parts(first, count) } }
}

fn without_panic(work: impl FnOnce() -> Result<Outcome, llspv::Error>) -> *mut Outcome {
    let outcome = match catch_unwind(AssertUnwindSafe(work)) {
        Ok(result) => result.unwrap_or_else(|error| Outcome::from(&error)),
        Err(_) => Outcome::failed(Status::Bug, "llspv panicked; please report it, with the input"),
    };
    Box::into_raw(Box::new(outcome))
}
