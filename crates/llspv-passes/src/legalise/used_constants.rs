//! Finds the constants that are in use, which tells whose address is taken.

use llspv_ir::{Const, GlobalId, Module, TiVec};
use rustc_hash::FxHashSet;

/// Every constant that a body or an initialiser uses, at any depth. Debug instructions use nothing, and a
/// direct call does not use its callee's address.
pub fn used_constants(module: &Module) -> FxHashSet<Const> {
    let mut pending: Vec<Const> =
        module.live_globals().filter_map(|(_, global)| global.initializer).collect();
    for (_, body) in module.bodies() {
        for inst in body.insts().filter(|&inst| !body[inst].op.is_debug()) {
            let operands = &body.operands(inst)[usize::from(body.callee(module, inst).is_some())..];
            pending.extend(operands.iter().filter_map(|operand| operand.as_const()));
        }
    }
    let mut used = FxHashSet::default();
    while let Some(constant) = pending.pop() {
        if used.insert(constant) {
            pending.extend(module.constant_parts(constant));
        }
    }
    used
}

/// For each constant, whether it is or holds the address of a variable that passes `test`.
pub fn holding(module: &Module, test: impl Fn(GlobalId) -> bool) -> TiVec<Const, bool> {
    let mut holds: TiVec<Const, bool> = TiVec::new();
    // A constant's parts come before it.
    for constant in (0..module.constant_count()).map(Const::new) {
        let has_part = module.constant_parts(constant).iter().any(|&part| holds[part]);
        holds.push(has_part || module.as_global(constant).is_some_and(&test));
    }
    holds
}
