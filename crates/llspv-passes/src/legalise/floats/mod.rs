//! Where SPIR-V guarantees less about floating point than LLVM does.

pub mod arithmetic_fences;
pub mod correct_rounding;
pub mod instructions;
