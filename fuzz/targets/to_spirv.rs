//! From LLVM text or bitcode to SPIR-V. The input's length picks the options.
#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    llspv_fuzz::forward(input, input.len());
});
