//! From SPIR-V to LLVM IR. The input's length in words picks the options.
#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    llspv_fuzz::reverse(input, input.len() / 4);
});
