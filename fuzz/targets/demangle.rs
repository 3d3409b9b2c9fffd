//! The demangler.
#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    llspv_opencl::mangle::plain_name(input);
    let _ = llspv_opencl::mangle::demangle(input).map(|name| name.to_string());
});
