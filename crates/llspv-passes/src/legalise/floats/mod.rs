//! Where SPIR-V promises less of floats than LLVM does.

pub mod arithmetic_fences;
pub mod correct_rounding;
pub mod instructions;
