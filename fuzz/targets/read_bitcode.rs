//! The reader of bitcode, and the verifier.
#![no_main]

llspv_fuzz::damage_by_format!();

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let module = llspv_llvm::read_bitcode(input);
    let _ = module.and_then(|mut module| llspv_ir::verify(&mut module));
});
