//! Which functions and variables a module has, what they are called, and who else can see them.

pub mod aliases;
pub mod called_kernels;
pub mod dead_bodies;
pub mod exported_kernels;
pub mod inline_functions;
pub mod no_imports;
pub mod only_kernels;
pub mod shared_variables;
pub mod special_globals;
pub mod strip_debug;
pub mod unknown_instructions;
pub mod unnamed_kernels;
pub mod unused_functions;
pub mod unused_globals;
