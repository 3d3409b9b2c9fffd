//! Fits the canonical form to what the profile allows.
//!
//! These passes read nothing but the module and the profile, so they do not care which format the module came from.

pub mod advice;
pub mod block_addresses;
pub mod cache_annotations;
pub mod capabilities;
pub mod contraction;
pub mod enqueue_by_value;
pub mod explicit_simd;
pub mod fallbacks;
pub mod host_access;
pub mod last_resorts;
pub mod register_modes;
#[cfg(test)]
mod tests;
pub mod texel_signs;

use llspv_ir::{Builder, Edit, Inst, Kinds, Module, Op, Result};

use crate::Changed;
use crate::concerned::rewrite_instructions;

/// Shows `rewrite` each instruction whose operation `is_wanted`, and leaves the bodies that have none alone.
fn rewrite_operations(
    module: &mut Module,
    kinds: Kinds,
    is_wanted: impl Fn(Op) -> bool,
    rewrite: impl Fn(&mut Builder, Inst) -> Edit,
) -> Result<Changed> {
    rewrite_instructions(
        module,
        kinds,
        |_, body, inst| is_wanted(body[inst].op),
        |b, inst| Ok(rewrite(b, inst)),
    )
}
