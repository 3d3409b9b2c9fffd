//! From LLVM text or bitcode to SPIR-V. The input's length picks the options.
#![no_main]

llspv_fuzz::damage_by_format!();

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    llspv_fuzz::forward(input, input.len() as u64);
});
