//! Internal to llspv: the conventions of OpenCL front ends and drivers.

pub mod handles;
pub mod mangle;
