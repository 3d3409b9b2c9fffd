//! Writes a legal, strictly typed module as SPIR-V.
//!
//! Each function becomes [`Code`]: instructions whose ids are still symbols, made from the module alone, so
//! on any thread. One [`Linker`] takes them in order. It numbers symbols by first use, declares the types and
//! constants behind them, and collects the capabilities, extensions and version that they need.

mod aliasing;
mod builtins;
mod code;
mod constants;
mod debug;
mod entry_points;
mod function;
mod globals;
mod instructions;
mod linker;
mod loops;
mod memory;
mod opcodes;
mod types;

use llspv_ir::{Module, Result};
use llspv_spirv::Target;

pub use debug::DebugOptions;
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
    let mut linker = Linker::new(module, options)?;
    linker.reserve_for(bodies.iter().map(|(_, body)| body.inst_count()).sum());
    linker.declare_globals()?;
    linker.begin_debug_info()?;
    let write = |(): &mut (), (id, body)| {
        function::write(module, options, id, &body)
            .map(|code| (id, code))
            .map_err(|error| module.blame(id, error))
    };
    let link = |(id, code)| linker.link(id, &code).map_err(|error| module.blame(id, error));
    module.threads.map(bodies, || (), write, link)?;
    linker.finish()
}
