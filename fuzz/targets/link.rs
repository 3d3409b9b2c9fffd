//! Several files of any format, linked into one module.
#![no_main]

use llspv_fuzz::{translate, validate};

llspv_fuzz::damage_by_format!();

libfuzzer_sys::fuzz_target!(|input: &[u8]| llspv_fuzz::run(input, translate::link, validate::spirv));
