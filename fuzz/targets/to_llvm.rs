//! From SPIR-V to LLVM IR. The input's length picks the options.
#![no_main]

llspv_fuzz::damage_by_format!();

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    llspv_fuzz::reverse(input, input.len() as u64);
});
