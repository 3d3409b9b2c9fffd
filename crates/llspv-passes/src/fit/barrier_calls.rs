//! Asks the driver to inline each function from which a barrier can be reached.
//!
//! Rusticl on llvmpipe can wait at a barrier only in the kernel itself. It inlines a function that has one, but not a
//! large one that calls such a function, and then crashes.
//!
//! ```text
//! define void @step() noinline { call @wait() }        define void @step() alwaysinline { call @wait() }
//! ```

use llspv_grammar::{Opcode, Workarounds};
use llspv_ir::analysis::CallGraph;
use llspv_ir::{FuncId, FunctionFlags, Kinds, Module, Op, Result};

use crate::{Changed, Invariants, Pass, Session};

pub const PASS: Pass =
    Pass { name: "barrier-calls", needs: Invariants::LEGAL_BODIES, leaves: Invariants::NONE, run };

fn run(module: &mut Module, session: &mut Session) -> Result<Changed> {
    if !session.profile.needs(Workarounds::NO_BARRIERS_IN_CALLS) {
        return Ok(Changed::No);
    }
    // Drivers make a barrier of the wait for an asynchronous copy.
    let is_barrier = |op| {
        matches!(op, Op::Spirv(Opcode::ControlBarrier | Opcode::MemoryBarrier | Opcode::GroupWaitEvents))
    };
    let waiting = module.functions_where(|body| body.may_have(Kinds::SPIRV, is_barrier));
    inline_into_kernels(module, &waiting);
    Ok(Changed::from(!waiting.is_empty()))
}

/// Asks the driver to inline some functions, and all that lead to them.
pub(super) fn inline_into_kernels(module: &mut Module, functions: &[FuncId]) {
    if functions.is_empty() {
        return;
    }
    let reaches = CallGraph::new(module).reaching(functions.iter().copied());
    for id in module.functions.ids().filter(|&id| reaches[id]) {
        module.functions[id].attributes = module.edit_attributes(module.functions[id].attributes, |it| {
            it.function -= FunctionFlags::NO_INLINE | FunctionFlags::OPT_NONE;
            it.function |= FunctionFlags::ALWAYS_INLINE;
        });
    }
}
