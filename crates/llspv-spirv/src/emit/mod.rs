//! Writes a legal module as SPIR-V.
//!
//! Each function becomes [`Code`]: its words, with relocations ("holes") for the ids of what is outside it. That
//! needs only the module, so functions are written in parallel. One [`Linker`] then takes them in order. It
//! declares each type and constant at its first use, patches the holes, and collects the capabilities, extensions
//! and version that the module needs.

mod aliasing;
mod assembler;
mod builtins;
mod calls;
mod code;
mod constants;
mod debug;
mod decorations;
mod entry_points;
mod fast_math;
mod function;
mod globals;
mod handles;
mod instructions;
mod known_ids;
mod linker;
mod loops;
mod memory;
mod opcodes;
mod sections;
mod types;
mod word;

use llspv_grammar::Profile;
use llspv_ir::pointees::{Assignment, BodyAssigner};
use llspv_ir::{Body, FuncId, Module, Result};

pub use debug::DebugOptions;
use known_ids::KnownIds;
use linker::Linker;
pub use sections::Sections;

#[derive(Clone, Copy)]
pub struct EmitOptions {
    pub profile: Profile,
    /// Whether the profile's version was asked for. If not, a hint is no reason for 1.6, which few drivers load.
    pub is_version_stated: bool,
    pub debug_info: DebugOptions,
}

impl EmitOptions {
    /// Whether pointers are those of `SPV_KHR_untyped_pointers` wherever they can be.
    fn has_untyped_pointers(&self) -> bool {
        self.profile.allows(llspv_grammar::Extension::KhrUntypedPointers)
    }
}

/// Each body gets its pointees here, just before it is written, while it is in the cache.
pub fn emit(mut module: Module, pointees: &Assignment, options: &EmitOptions) -> Result<Sections> {
    let mut bodies = module.take_bodies();
    let (module, bodies) = (&module, bodies.all_mut());
    let known = &KnownIds::new(module);
    let mut linker = Linker::new(module, options, known)?;
    let write = |(assigner, scratch): &mut (BodyAssigner, function::Scratch),
                 (id, body): (FuncId, &mut Body)| {
        let code = (assigner.assign(module, id, body))
            .and_then(|()| function::write(module, options, known, scratch, id, body))
            .map_err(|error| module.blame(id, error))?;
        *body = Body::default();
        Ok((id, code))
    };
    let new_scratch = || (pointees.for_bodies(), Default::default());
    linker.name_entry_points()?;
    linker.declare_globals()?;
    llspv_ir::parallel::stream(bodies, new_scratch, write, |functions| {
        linker.begin_debug_info()?;
        for function in functions {
            let (id, code) = function?;
            linker.link(id, code).map_err(|error| module.blame(id, error))?;
        }
        linker.finish()
    })
}
