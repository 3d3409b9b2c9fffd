//! Signatures, calls and returns.

pub(crate) mod by_value;
pub mod calls;
mod carriers;
pub mod function_addresses;
pub mod many_parameters;
pub mod signatures;
pub mod traps;
pub mod undefined_arguments;
