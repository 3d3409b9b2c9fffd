//! Translates between LLVM IR and OpenCL-flavoured SPIR-V, without LLVM.
