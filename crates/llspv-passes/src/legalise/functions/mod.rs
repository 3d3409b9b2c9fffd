//! Signatures, calls and returns.

pub mod calls;
pub mod function_addresses;
pub mod many_parameters;
pub mod signatures;
pub mod traps;
