//! From LLVM IR to SPIR-V.

mod emit;
mod last_resorts;
mod legalise;
mod target;

use llspv_ir::pointees::Assignment;
use llspv_ir::{Module, Result};
use llspv_opencl::{EnqueueOperands, RecogniseOptions};
use llspv_spirv::Extension;

use crate::ToSpirv;
pub use emit::Sections;
use emit::{DebugOptions, EmitOptions};
use legalise::LegaliseOptions;

/// Gives the binary form.
pub fn lower(mut module: Module, options: &ToSpirv) -> Result<Sections> {
    let target = target::settle(&mut module, options)?;
    let (timings, untyped_pointers) = (&options.timings, target.allows(Extension::KhrUntypedPointers));
    timings.time("verify", || llspv_ir::verify(&mut module))?;
    let enqueue_operands =
        if options.enqueue_operands_by_value { EnqueueOperands::Values } else { EnqueueOperands::Pointers };
    let recognise_options = RecogniseOptions {
        target,
        enqueue_operands,
        preserve_kernel_arg_types: options.kernel_arg_types_as_strings,
    };
    timings.time("recognise builtins", || llspv_opencl::recognise(&mut module, &recognise_options))?;
    let target = last_resorts::choose(&module, target);
    timings.time("legalise", || {
        let (allowed_intrinsics, fmuladd_as_mad) = (&options.unknown_intrinsics, options.fmuladd_as_mad);
        legalise::run(
            &mut module,
            &LegaliseOptions { target, allowed_intrinsics, fmuladd_as_mad, untyped_pointers },
        )
    })?;
    let pointees = timings.time("type signatures", || Assignment::begin(&mut module));
    let debug_info = DebugOptions {
        version: options.debug_info_version,
        extra_operations: options.extra_debug_expressions,
        aux_data: options.preserve_aux_data,
    };
    let emit_options = EmitOptions { target, untyped_pointers, debug_info };
    timings.time("type pointers and emit", || emit::emit(module, &pointees, &emit_options))
}
