//! Says in LLVM's terms what a lifted module still says in SPIR-V's.

pub mod parameters;
pub mod undefined_values;
pub mod volatile;
