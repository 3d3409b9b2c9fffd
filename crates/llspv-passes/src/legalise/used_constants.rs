//! Finds the constants that are in use, which tells whose address is taken.

use llspv_ir::{Const, Module};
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
