//! Decides whether a module is compiled as explicit SIMD, in which a kernel is one hardware thread with vectors of any length.
//!
//! ```text
//! @k() decorate(VectorComputeFunctionINTEL) mode(SharedLocalMemorySizeINTEL 0)          @k()      ; without the extension
//! ```
//!
//! DPC++ names `SPV_INTEL_vector_compute` for every module, though only Intel's GPU compiler takes it. So for a module with no
//! explicit SIMD function it is a last resort. For a consumer that lacks it, such a function is an ordinary one.

use llspv_grammar::{Capability, Decoration, Entry, ExecutionMode, Extension};
use llspv_ir::{Error, Module, Remedy, Result};

use crate::{Changed, Invariants, Pass, Session};

pub const PASS: Pass = Pass { name: "explicit-simd", needs: Invariants::NONE, leaves: Invariants::NONE, run };

const EXTENSION: Extension = Extension::IntelVectorCompute;

pub(crate) fn is_used(module: &Module) -> bool {
    let mut decorations = module.live_functions().flat_map(|(_, function)| &function.decorations);
    decorations.any(|it| it.kind == Decoration::VectorComputeFunctionINTEL)
}

fn run(module: &mut Module, session: &mut Session) -> Result<Changed> {
    let profile = &mut session.profile;
    if !profile.permits(EXTENSION) {
        return forget(module).map(|()| Changed::No);
    }
    profile.allowed.remove(EXTENSION);
    profile.last_resort.insert(EXTENSION);
    if is_used(module) {
        profile.resort_to(EXTENSION);
    }
    Ok(Changed::No)
}

fn is_of_extension(entry: &Entry) -> bool {
    entry.capabilities() == [Capability::VectorComputeINTEL]
}

fn forget(module: &mut Module) -> Result<()> {
    if let Some((id, global)) = module.live_globals().find(|(_, global)| global.is_in_registers()) {
        let name = module.global_name(id);
        let message = format_args!("each thread has its own `{name}`, which needs the extension {EXTENSION}");
        return Err(Error::unsupported(message)
            .with_remedy(Remedy::AllowExtension(EXTENSION))
            .at(global.pos));
    }
    for id in module.globals.ids() {
        module.globals[id].decorations.retain(|it| !is_of_extension(it.kind.entry()));
    }
    for id in module.functions.ids() {
        let function = &mut module.functions[id];
        if function.decorations.iter().any(|it| it.kind == Decoration::VectorComputeFunctionINTEL) {
            function.modes.retain(|it| !is_of_extension(it.kind.entry()) && !is_float_control(it.kind));
            function
                .decorations
                .retain(|it| it.kind.entry().capabilities() != [Capability::FunctionFloatControlINTEL]);
        }
        function.decorations.retain(|it| !is_of_extension(it.kind.entry()));
        function.param_decorations.retain(|(_, it)| !is_of_extension(it.kind.entry()));
    }
    Ok(())
}

/// The modes that stand for a hardware thread's control register.
fn is_float_control(mode: ExecutionMode) -> bool {
    use ExecutionMode::*;
    matches!(
        mode,
        DenormPreserve | DenormFlushToZero | FloatingPointModeALTINTEL | FloatingPointModeIEEEINTEL
    ) || matches!(mode, RoundingModeRTE | RoundingModeRTZ | RoundingModeRTPINTEL | RoundingModeRTNINTEL)
}
