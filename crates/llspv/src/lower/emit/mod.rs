//! Writes a legal, strictly typed module as SPIR-V.
//!
//! Each function becomes [`Code`](code::Code): its words, with holes for what is outside it. That is made from the
//! module alone, so on any thread. One [`Linker`] takes the functions in order. It declares the types and constants
//! for the holes at their first use, and collects the capabilities, extensions and version that they need.

mod aliasing;
mod builtins;
mod code;
mod constants;
mod debug;
mod entry_points;
mod function;
mod globals;
mod instructions;
mod known_ids;
mod linker;
mod loops;
mod memory;
mod opcodes;
mod types;
mod word;

use llspv_ir::{Module, Result};
use llspv_spirv::Target;

pub use debug::DebugOptions;
use known_ids::KnownIds;
use linker::Linker;

#[derive(Clone, Copy)]
pub struct EmitOptions {
    pub target: Target,
    /// Whether pointers are those of `SPV_KHR_untyped_pointers` wherever they can be.
    pub untyped_pointers: bool,
    pub debug_info: DebugOptions,
}

pub fn emit(mut module: Module, options: &EmitOptions) -> Result<Vec<u8>> {
    // Each body is dropped as soon as it is written.
    let bodies = module.take_bodies();
    let module = &module;
    let known = &KnownIds::new(module);
    let mut linker = Linker::new(module, options, known)?;
    linker.reserve_for(bodies.iter().map(|(_, body)| body.inst_count()).sum());
    linker.declare_globals()?;
    linker.begin_debug_info()?;
    let write = |scratch: &mut _, (id, body)| {
        function::write(module, options, known, scratch, id, &body)
            .map(|code| (id, code))
            .map_err(|error| module.blame(id, error))
    };
    let link = |(id, code)| linker.link(id, code).map_err(|error| module.blame(id, error));
    module.threads.map(bodies, function::Scratch::default, write, link)?;
    linker.finish()
}
