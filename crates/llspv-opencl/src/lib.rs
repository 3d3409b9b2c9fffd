//! Internal to llspv: the conventions of OpenCL front ends and drivers.
