//! From SPIR-V to LLVM IR.

mod parameters;
mod undefined_values;
mod volatile;

use llspv_ir::{Result, Threads};
use llspv_llvm::Release;
use llspv_opencl::{BuiltinFormat, SpellOptions};

use crate::lift::{lift, remove_repeated_attachments};
use crate::{Environment, LlvmFormat, ToLlvm, called_kernels};

pub fn translate(words: &[u32], options: &ToLlvm, threads: Threads) -> Result<Vec<u8>> {
    let timings = &options.timings;
    let mut module = timings.time("lift", || lift(words, options, threads))?;
    llspv_llvm::recognise_imported_intrinsics(&mut module)?;
    timings.time("verify", || llspv_ir::verify(&mut module))?;
    timings.time("mark volatile", || volatile::mark_accesses(&mut module))?;
    timings.time("freeze", || undefined_values::freeze(&mut module))?;
    timings.time("spell builtins", || llspv_opencl::spell(&mut module, &spell_options(options)))?;
    parameters::check(&module)?;
    if options.environment == Environment::Spir20 {
        // A block of SPIR 2.0 calls the kernel that was enqueued.
        called_kernels::separate(&mut module, ["__clang_ocl_kern_imp_", ""])?;
    }
    if options.preserve_aux_data {
        remove_repeated_attachments(&mut module);
    }
    let release = Release(options.llvm_version.0);
    if release.has_typed_pointers() {
        timings.time("type pointers", || llspv_ir::pointees::assign(&mut module))?;
    }
    module.settle();
    timings.time("write", || match options.format {
        LlvmFormat::Bitcode => llspv_llvm::write_bitcode(module, release),
        LlvmFormat::Text => llspv_llvm::write_text(module, release),
    })
}

fn spell_options(options: &ToLlvm) -> SpellOptions {
    SpellOptions {
        environment: match options.environment {
            Environment::OpenCl12 => llspv_opencl::Environment::OpenCl12,
            Environment::OpenCl20 => llspv_opencl::Environment::OpenCl20,
            Environment::SpirvFriendly => llspv_opencl::Environment::SpirvFriendly,
            Environment::Spir20 => llspv_opencl::Environment::Spir20,
        },
        llvm_release: options.llvm_version.0,
        builtin_format: if options.builtin_variables_as_globals {
            BuiltinFormat::Global
        } else {
            BuiltinFormat::Function
        },
        kernel_arg_names: options.kernel_arg_names,
    }
}
