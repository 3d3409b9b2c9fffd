//! Writes a legal module as SPIR-V.
//!
//! Each function becomes [`Code`]: its words, with holes for what is outside it. That is made from the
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

use std::sync::mpsc::{self, Receiver, Sender};

use llspv_ir::pointees::{Assignment, BodyAssigner};
use llspv_ir::{Module, Result};
use llspv_spirv::Target;

use code::Code;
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

/// What a thread keeps from one function to the next.
struct Worker<'a> {
    pointees: BodyAssigner<'a>,
    scratch: function::Scratch,
    /// Code comes back to be freed, since allocators give a thread its own freed memory first.
    back: Sender<Code>,
    linked: Receiver<Code>,
}

/// Each body gets its pointees here, just before it is written, while it is in the cache.
pub fn emit(mut module: Module, pointees: &Assignment, options: &EmitOptions) -> Result<Vec<u8>> {
    // Each body is dropped as soon as it is written.
    let bodies = module.take_bodies();
    let module = &module;
    let known = &KnownIds::new(module);
    let mut linker = Linker::new(module, options, known)?;
    linker.reserve_for(bodies.iter().map(|(_, body)| body.inst_count()).sum());
    linker.declare_globals()?;
    linker.begin_debug_info()?;
    let new_worker = || {
        let (back, linked) = mpsc::channel();
        Worker { pointees: pointees.for_bodies(), scratch: function::Scratch::default(), back, linked }
    };
    let write = |worker: &mut Worker, (id, mut body)| {
        worker.linked.try_iter().for_each(drop);
        let code = (worker.pointees.assign(module, id, &mut body))
            .and_then(|()| function::write(module, options, known, &mut worker.scratch, id, &body));
        Ok((id, code.map_err(|error| module.blame(id, error))?, worker.back.clone()))
    };
    let link = |(id, mut code, back): (_, _, Sender<Code>)| {
        linker.link(id, &mut code).map_err(|error| module.blame(id, error))?;
        // The thread may have finished.
        let _ = back.send(code);
        Ok(())
    };
    module.threads.map(bodies, new_worker, write, link)?;
    linker.finish()
}
