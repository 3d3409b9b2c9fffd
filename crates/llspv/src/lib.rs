//! Translates between LLVM IR and OpenCL-flavoured SPIR-V, without LLVM.

pub mod check;
pub mod lift;
