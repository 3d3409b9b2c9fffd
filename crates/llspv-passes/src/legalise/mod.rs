//! Brings any verified module into the subset that the emitter takes, without changing what it computes.
//!
//! The passes on globals and signatures come first. Then [`bodies`] gives each body only the passes that it needs.
//! `legal.rs` defines the subset.
//!
//! A type is *legal* if SPIR-V, with the extensions that the profile allows, has values of it. It is *storable* if
//! it can also be in memory, with every byte where the module's data layout puts it: `i1` is legal but not
//! storable.

pub mod bodies;
mod constant_expressions;
pub(crate) mod context;
mod debug_values;
pub mod floats;
mod freeze;
pub mod functions;
pub mod handles;
mod intrinsics;
mod legal;
mod long_instructions;
mod memo;
pub mod memory;
pub(crate) mod named_intrinsics;
mod selects;
pub(crate) mod structure;
mod survey;
pub(crate) mod type_facts;
pub(crate) mod types;
pub(crate) mod used_constants;
