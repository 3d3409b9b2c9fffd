//! Brings any verified module into the subset that the emitter takes, without changing what it computes.
//!
//! The passes on globals and signatures come first. Then [`bodies`] surveys each body once, and gives it only the passes
//! that it needs. [`legal`] states the result.

pub mod bodies;
mod constant_expressions;
pub(crate) mod context;
pub mod floats;
pub mod freeze;
pub mod functions;
pub mod handles;
mod intrinsics;
mod legal;
mod long_instructions;
pub mod memory;
mod named_intrinsics;
mod selects;
pub(crate) mod structure;
pub(crate) mod type_facts;
mod types;
