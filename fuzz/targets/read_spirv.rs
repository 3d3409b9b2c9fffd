//! The readers of SPIR-V's three forms, and all that inspects a module.
#![no_main]

llspv_fuzz::damage_by_format!();

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    llspv_fuzz::translate::inspect(input);
});
