//! The readers of SPIR-V's three forms, and all that inspects a module.
#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    llspv_fuzz::inspect(input);
});
