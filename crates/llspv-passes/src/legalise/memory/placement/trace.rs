//! Follows pointers back to where they come from, and computes them again in another address space.

use llspv_ir::analysis::{Derivations, pointer_operands};
use llspv_ir::{AddressSpace, Body, CastOp, Edit, GlobalId, Inst, Module, Op, Result, Type, TypeKind, Value};
use rustc_hash::FxHashMap;

/// Gives each operand that `wants` it a pointer into `space`, if it can only be derived from pointers into
/// that space and from globals that are `movable`. `moved` gives the copy of such a global in `space`.
pub fn redirect(
    module: &Module,
    body: &mut Body,
    space: AddressSpace,
    wants: impl Fn(&Body, Inst, usize) -> bool,
    movable: impl Fn(GlobalId) -> bool,
    mut moved: impl FnMut(GlobalId) -> GlobalId,
) -> Result<()> {
    let is_root = |body: &Body, value: Value| {
        let global = value.as_const().and_then(|it| module.as_global(it));
        is_in(module, body, value, space) || global.is_some_and(&movable)
    };
    let mut uses = traceable_uses(module, body, space, wants, is_root);
    if uses.is_empty() {
        return Ok(());
    }
    let derived = sources(body, &uses, is_root);
    let in_space = |ty| module.types.pointer_to(module.types.pointee(ty).unwrap_or(Type::I8), space);
    let mut twins: FxHashMap<Value, Inst> = FxHashMap::default();
    body.rewrite(module, |b, inst| {
        if derived.contains(inst.into()) && !is_root(b.body, inst.into()) {
            let old = b.body[inst];
            let op = if matches!(old.op, Op::Cast(_)) { Op::Cast(CastOp::Bitcast) } else { old.op };
            let twin = b.add(op, old.flags, in_space(old.ty), &b.operands(inst));
            twins.insert(inst.into(), twin);
            uses.extend(pointer_operands(b.body, twin).map(|index| (twin, index)));
        }
        Ok(Edit::Keep)
    })?;
    for (inst, index) in uses {
        let old = body.operands(inst)[index];
        body.operands_mut(inst)[index] =
            match (twins.get(&old), old.as_const().and_then(|it| module.as_global(it))) {
                _ if is_in(module, body, old, space) => old,
                (Some(&twin), _) => twin.into(),
                (_, Some(global)) => module.globals[moved(global)].address().into(),
                _ => module.null(in_space(body.type_of(module, old))).into(),
            };
    }
    body.remove_unused(|body, inst| body[inst].op.is_pure() && module.types.is_pointer(body[inst].ty));
    Ok(())
}

/// An instruction, and the number of one of its operands.
type Use = (Inst, usize);

fn is_in(module: &Module, body: &Body, value: Value, space: AddressSpace) -> bool {
    matches!(module.types[body.type_of(module, value)], TypeKind::Pointer { space: own, .. } if own == space)
}

/// The wanted uses of pointers that come from a root, and from nothing else but null. The operands of a
/// comparison go together or not at all.
fn traceable_uses(
    module: &Module,
    body: &Body,
    space: AddressSpace,
    wants: impl Fn(&Body, Inst, usize) -> bool,
    is_root: impl Fn(&Body, Value) -> bool,
) -> Vec<Use> {
    let is_elsewhere =
        |value| module.types.is_pointer(body.type_of(module, value)) && !is_in(module, body, value, space);
    let all = body.insts().flat_map(|inst| (0..body.operands(inst).len()).map(move |index| (inst, index)));
    let mut uses: Vec<Use> = all
        .filter(|&(inst, index)| wants(body, inst, index) && is_elsewhere(body.operands(inst)[index]))
        .collect();
    let derivations = sources(body, &uses, &is_root);
    let is_null = |value: Value| module.is_null_or_undefined(value);
    let foreign = derivations.derived_from(|origin| !is_root(body, origin) && !is_null(origin));
    let rooted = derivations.derived_from(|origin| is_root(body, origin));
    uses.retain(|&(inst, index)| {
        let is_comparison = matches!(body[inst].op, Op::ICmp(_));
        let together = if is_comparison { body.operands(inst) } else { &body.operands(inst)[index..=index] };
        together.iter().any(|value| rooted.contains(value))
            && !together.iter().any(|value| foreign.contains(value))
    });
    uses
}

/// All that the operands of `uses` are derived from, back to the roots.
fn sources(body: &Body, uses: &[Use], is_root: impl Fn(&Body, Value) -> bool) -> Derivations {
    Derivations::trace(uses.iter().map(|&(inst, index)| body.operands(inst)[index]), |value| {
        let derived = value.as_inst().filter(|_| !is_root(body, value));
        derived
            .into_iter()
            .flat_map(|inst| pointer_operands(body, inst).map(move |index| body.operands(inst)[index]))
    })
}
