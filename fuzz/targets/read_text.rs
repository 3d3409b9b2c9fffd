//! The reader of LLVM text, and the verifier.
#![no_main]

llspv_fuzz::damage_by_format!();

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let _ = llspv_llvm::read_text(input).and_then(|mut module| llspv_ir::verify(&mut module));
});
