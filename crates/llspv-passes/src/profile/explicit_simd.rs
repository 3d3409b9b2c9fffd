//! Refuses an explicit SIMD function where the profile has `SPV_INTEL_vector_compute`.
//!
//! ```text
//! define kernel void @k() "VCFunction"          error
//! ```
//!
//! A consumer with that extension compiles such a function differently, and llspv does not write the decorations that
//! tell it to. For any other consumer the attribute means nothing.

use llspv_grammar::Extension;
use llspv_ir::{Error, Module, Result};

use crate::{Changed, Invariants, Pass, Session};

pub const PASS: Pass = Pass { name: "explicit-simd", needs: Invariants::NONE, leaves: Invariants::NONE, run };

fn run(module: &mut Module, session: &mut Session) -> Result<Changed> {
    if !session.profile.permits(Extension::IntelVectorCompute) {
        return Ok(Changed::No);
    }
    for (id, function) in module.live_functions() {
        if module.string_attribute(function.attributes, "VCFunction").is_some() {
            let error = Error::unsupported(
                "an explicit SIMD function needs SPV_INTEL_vector_compute, which llspv does not implement",
            );
            return Err(module.blame(id, error));
        }
    }
    Ok(Changed::No)
}
