//! Makes up for what a device lacks. Each pass does nothing unless the profile asks for it.
//!
//! They take a legal module, and may build anything that the passes on bodies can make legal again.

pub mod aggregate_signatures;
pub mod conversions;
pub mod generic_pointers;
pub mod initializer_addresses;
pub mod irreducible_flow;
pub mod printf;
pub mod program_scope_variables;
mod spaces;
pub mod synchronisation;
pub mod unaligned_access;
pub mod unmet;
pub mod work_group_functions;
