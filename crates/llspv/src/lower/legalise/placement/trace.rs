//! Follows pointers back to where they come from, and computes them again in another address space.

use llspv_ir::{AddressSpace, Body, CastOp, Edit, GlobalId, Inst, Module, Op, Result, Type, Value};
use rustc_hash::{FxHashMap, FxHashSet};

/// Gives each operand that `wants` it a pointer into `space`, if it can only be derived from pointers into
/// that space and from globals that are `movable`. Such a global stands there as `moved` of it.
pub fn redirect(
    module: &Module,
    body: &mut Body,
    space: AddressSpace,
    wants: impl Fn(&Body, Inst, usize) -> bool,
    movable: impl Fn(GlobalId) -> bool,
    mut moved: impl FnMut(GlobalId) -> GlobalId,
) -> Result<()> {
    let is_elsewhere = |value: Value| {
        let ty = body.type_of(module, value);
        module.types.is_pointer(ty) && module.types.space(ty) != Some(space)
    };
    let is_blank =
        |value: Value| value.as_const().is_some_and(|it| module.is_null(it) || module.is_undefined(it));
    let is_root = |value: Value| {
        let ty = body.type_of(module, value);
        (module.types.is_pointer(ty) && !is_elsewhere(value))
            || is_blank(value)
            || value.as_const().and_then(|it| module.as_global(it)).is_some_and(&movable)
    };
    let mut uses: Vec<(Inst, usize)> = Vec::new();
    for inst in body.insts() {
        let operands = body.operands(inst).iter().enumerate();
        let wanted = operands.filter(|&(index, &value)| is_elsewhere(value) && wants(body, inst, index));
        uses.extend(wanted.map(|(index, _)| (inst, index)));
    }
    let operand = |&(inst, index): &(Inst, usize)| body.operands(inst)[index];
    let stuck = stuck_values(body, uses.iter().map(operand).collect(), is_root);
    uses.retain(|found| {
        let together =
            if matches!(body[found.0].op, Op::ICmp(_)) { body.operands(found.0) } else { &[operand(found)] };
        !together.iter().any(|value| stuck.contains(value)) && !together.iter().all(|&value| is_blank(value))
    });
    if uses.is_empty() {
        return Ok(());
    }
    let derived = sources(body, uses.iter().map(operand).collect(), is_root);

    let in_space = |ty| module.types.pointer_to(module.types.pointee(ty).unwrap_or(Type::I8), space);
    let mut twins: FxHashMap<Value, Inst> = FxHashMap::default();
    body.rewrite(module, |b, inst| {
        if derived.contains_key(&inst.into()) && module.types.space(b.body[inst].ty) != Some(space) {
            let old = b.body[inst];
            let op = if matches!(old.op, Op::Cast(_)) { Op::Cast(CastOp::Bitcast) } else { old.op };
            twins.insert(inst.into(), b.add(op, old.flags, in_space(old.ty), &b.operands(inst)));
        }
        Ok(Edit::Keep)
    })?;
    // In the order of the body, since it decides the order of new globals.
    let mut new: Vec<Inst> = twins.values().copied().collect();
    new.sort_unstable();
    uses.extend(
        new.into_iter().flat_map(|twin| pointer_operands(body, twin).map(move |index| (twin, index))),
    );
    for (inst, index) in uses {
        let old = body.operands(inst)[index];
        let ty = body.type_of(module, old);
        body.operands_mut(inst)[index] = match (twins.get(&old), old.as_const()) {
            _ if module.types.space(ty) == Some(space) => old,
            (Some(&twin), _) => twin.into(),
            (_, constant) => match constant.and_then(|it| module.as_global(it)) {
                Some(global) => module.globals[moved(global)].address().into(),
                None => module.null(in_space(ty)).into(),
            },
        };
    }
    body.remove_unused(|body, inst| body[inst].op.is_pure() && module.types.is_pointer(body[inst].ty));
    Ok(())
}

/// The operands from which a pointer is derived; none if it is not.
fn pointer_operands(body: &Body, inst: Inst) -> impl Iterator<Item = usize> + use<> {
    match body[inst].op {
        Op::Gep { .. } | Op::Cast(CastOp::Bitcast | CastOp::AddrSpaceCast) => (0..1).step_by(1),
        Op::Select => (1..3).step_by(1),
        Op::Phi => (0..body.operands(inst).len()).step_by(2),
        _ => (0..0).step_by(1),
    }
}

/// All that `pending` is derived from, itself included, each with what is derived from it.
fn sources(
    body: &Body,
    mut pending: Vec<Value>,
    is_root: impl Fn(Value) -> bool,
) -> FxHashMap<Value, Vec<Value>> {
    let mut users: FxHashMap<Value, Vec<Value>> = FxHashMap::default();
    let mut seen = FxHashSet::default();
    while let Some(value) = pending.pop() {
        users.entry(value).or_default();
        let Some(inst) = value.as_inst().filter(|_| !is_root(value) && seen.insert(value)) else { continue };
        for source in pointer_operands(body, inst).map(|index| body.operands(inst)[index]) {
            users.entry(source).or_default().push(value);
            pending.push(source);
        }
    }
    users
}

/// Those of the sources of `values` that may come from something other than a root.
fn stuck_values(body: &Body, values: Vec<Value>, is_root: impl Fn(Value) -> bool) -> FxHashSet<Value> {
    let users = sources(body, values, &is_root);
    let is_derived =
        |value: Value| value.as_inst().is_some_and(|inst| pointer_operands(body, inst).next().is_some());
    let mut pending: Vec<Value> =
        users.keys().copied().filter(|&it| !is_root(it) && !is_derived(it)).collect();
    let mut stuck = FxHashSet::default();
    while let Some(value) = pending.pop() {
        if stuck.insert(value) {
            pending.extend(&users[&value]);
        }
    }
    stuck
}
