//! Removes internal functions that nothing uses, as `llvm-spirv` does: what they call would otherwise be imported,
//! and a driver would fail to link it.
//!
//! ```text
//! define void @exported() { … }                        define void @exported() { … }
//! define internal void @dead() { call @missing() }
//! ```

use llspv_ir::{Const, FuncId, Module, Result, TiVec};

use crate::{Changed, Invariants, Pass, Session};

pub const PASS: Pass =
    Pass { name: "unused-functions", needs: Invariants::NONE, leaves: Invariants::NONE, run };

/// One sweep is enough for a chain of unused functions, since front ends put a function after its first caller.
fn run(module: &mut Module, _: &mut Session) -> Result<Changed> {
    let is_removable = |&id: &FuncId| {
        let function = &module.functions[id];
        function.linkage.is_local()
            && !function.is_kernel()
            && module.string_attribute(function.attributes, "referenced-indirectly").is_none()
    };
    let candidates: Vec<FuncId> = module.bodies().map(|(id, _)| id).filter(is_removable).collect();
    if candidates.is_empty() {
        return Ok(Changed::No);
    }
    let mut uses: TiVec<Const, usize> = vec![0; module.constant_count()].into();
    let parts = (0..uses.len()).flat_map(|index| module.constant_parts(Const::new(index))).copied();
    let initializers = module.live_globals().filter_map(|(_, global)| global.initializer);
    let in_metadata = module.metadata.ids().filter_map(|node| module.md_constant(node));
    parts.chain(initializers).chain(in_metadata).for_each(|constant| uses[constant] += 1);
    let mut is_candidate: TiVec<Const, bool> = vec![false; uses.len()].into();
    candidates.iter().for_each(|&id| is_candidate[module.functions[id].address()] = true);
    for (_, body) in module.bodies().filter(|(_, body)| body.may_have_constant(|it| is_candidate[it])) {
        body.for_each_constant(|_| true, |constant| uses[constant] += 1);
    }
    for id in candidates {
        if uses[module.functions[id].address()] == 0 {
            let body = module.remove_function(id).unwrap_or_default();
            body.for_each_constant(
                |_| true,
                |constant| uses[constant] -= usize::from(is_candidate[constant]),
            );
        }
    }
    Ok(Changed::Yes)
}
