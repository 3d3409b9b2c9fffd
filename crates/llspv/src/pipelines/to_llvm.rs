//! From SPIR-V to LLVM IR.

use llspv_ir::{Result, pointees, verify, wrappers};
use llspv_llvm::Release;
use llspv_passes::{Pass, Session, for_llvm};

use super::TYPE_POINTERS;
use crate::{Environment, LlvmFormat, ToLlvm};

pub const LIFT: &str = "lift";
pub const SPELL: &str = "spell";

pub const PASSES: &[&Pass] = &[
    &for_llvm::volatile::PASS,
    &for_llvm::undefined_values::PASS,
    &for_llvm::odd_builtins::PASS,
    &for_llvm::code_space::PASS,
];

/// Gives LLVM IR, or our own IR as text if one pass is to run alone.
pub fn run(words: &[u32], options: &ToLlvm) -> Result<Vec<u8>> {
    let (watch, lift_options) = (options.inspection.watch(&options.timings), options.for_lifting());
    let mut session = Session::new(lift_options.profile, options.for_passes(), &watch);
    let mut module = llspv_ir::Module::default();
    session.step(LIFT, &mut module, |module| {
        *module = llspv_spirv::lift(words, &lift_options)?;
        llspv_llvm::recognise_imported_intrinsics(module)?;
        verify(module)
    })?;
    session.run(PASSES, &mut module)?;
    session.step(SPELL, &mut module, |module| {
        llspv_opencl::spell(module, &options.for_spelling())?;
        for_llvm::parameters::check(module)?;
        if options.environment == Environment::Spir20 {
            // A block of SPIR 2.0 calls the kernel that was enqueued.
            wrappers::separate_called_kernels(module, ["__clang_ocl_kern_imp_", ""])?;
        }
        if options.preserve_aux_data {
            llspv_spirv::remove_repeated_attachments(module);
        }
        Ok(())
    })?;
    let release = Release(options.llvm_version.0);
    if release.has_typed_pointers() {
        session.step(TYPE_POINTERS, &mut module, pointees::assign)?;
    }
    if let Some(text) = session.outcome_of_only_pass(&module)? {
        return Ok(text);
    }
    module.settle();
    watch.time("write", || match options.format {
        LlvmFormat::Bitcode => llspv_llvm::write_bitcode(module, release),
        LlvmFormat::Text => llspv_llvm::write_text(module, release),
    })
}
