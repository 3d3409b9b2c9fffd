//! From LLVM IR to SPIR-V.

mod emit;
mod handle_casts;
mod legalise;
mod target;

use llspv_ir::{Module, Result, pointees};
use llspv_opencl::RecogniseOptions;

use crate::ToSpirv;
use emit::EmitOptions;
use legalise::LegaliseOptions;

pub fn lower(mut module: Module, options: &ToSpirv) -> Result<Vec<u32>> {
    let target = target::settle(&mut module, options)?;
    llspv_ir::verify(&module)?;
    let preserve_kernel_arg_types = options.kernel_arg_types_as_strings;
    llspv_opencl::recognise(&mut module, &RecogniseOptions { target, preserve_kernel_arg_types })?;
    let (allowed_intrinsics, fmuladd_as_mad) = (&options.unknown_intrinsics, options.fmuladd_as_mad);
    legalise::run(&mut module, &LegaliseOptions { target, allowed_intrinsics, fmuladd_as_mad })?;
    if handle_casts::has_handles(&module) {
        module.for_each_body(|module, _, body| handle_casts::run(module, body))?;
    }
    pointees::assign(&mut module)?;
    emit::emit(&module, &EmitOptions { target, untyped_pointers: options.extensions.untyped_pointers })
}
