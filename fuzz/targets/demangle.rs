//! The demangler.
#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    llspv_opencl::mangle::plain_name(input);
    llspv_opencl::mangle::demangle(input);
});
