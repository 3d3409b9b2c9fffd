//! The reader of profile files, and a translation for whatever device one describes.
#![no_main]

use llspv_fuzz::{translate, validate};

llspv_fuzz::damage_by_format!();

libfuzzer_sys::fuzz_target!(|input: &[u8]| llspv_fuzz::run(input, translate::with_profile, validate::spirv));
