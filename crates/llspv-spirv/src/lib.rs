//! Internal to llspv: SPIR-V, read into the IR and written from it.
//!
//! [`lift`] reads a module into the IR's canonical form, and [`emit`] writes a module that passes have made legal.
//! `debug_info` is what both know of the instruction sets for debug information. [`check`] reads the words themselves.

mod assembly;
mod check;
mod debug_info;
mod emit;
mod fast_math;
mod lift;

pub use check::{Findings, OperandForm, check};
pub use debug_info::DebugForm;
pub use emit::{DebugOptions, EmitOptions, Sections, emit};
pub use lift::{
    Destination, LiftOptions, SpecConstant, Specialisation, lift, lift_reached, remove_repeated_attachments,
    spec_constants,
};
