//! Makes up for what a device lacks. Each pass does nothing unless the profile asks for it.
//!
//! They take a legal module, and may build anything that the passes on bodies can make legal again. [`synchronisation`]
//! and [`unmet`] come after that, so that they see every atomic, with the address space that was inferred for it.

pub(crate) mod address_tables;
pub mod aggregate_signatures;
pub mod barrier_calls;
pub mod conditional_barriers;
pub mod conversions;
pub mod generic_pointers;
pub mod initializer_addresses;
pub mod irreducible_flow;
pub mod lane_addresses;
pub mod local_addresses;
pub mod null_addresses;
pub mod null_loads;
mod pieces;
pub mod printf;
pub mod private_memory;
pub mod program_scope_variables;
pub mod punned_vectors;
mod spaces;
pub mod stored_nulls;
pub mod sub_group_types;
pub mod synchronisation;
pub mod unaligned_access;
pub mod unmet;
pub mod volatile_aggregates;
pub mod volatile_variables;
pub mod work_group_functions;
