//! The passes on the way from SPIR-V to LLVM. They keep a lifted module's meaning where LLVM's rules differ.

pub mod code_space;
pub mod odd_builtins;
pub mod parameters;
pub mod undefined_values;
pub mod volatile;
