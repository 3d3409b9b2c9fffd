//! From SPIR-V to LLVM IR.

use llspv_ir::{Error, Result};
use llspv_spirv::Target;

use crate::ToLlvm;
use crate::lift::lift;

pub fn translate(words: &[u32], options: &ToLlvm) -> Result<Vec<u8>> {
    let target = Target { max_version: options.max_version.0, allowed: options.extensions.allowed };
    let module = lift(words, target, &options.spec_values)?;
    llspv_ir::verify(&module)?;
    Err(Error::unsupported("LLVM IR cannot be written yet"))
}
