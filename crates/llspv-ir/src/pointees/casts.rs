//! Puts one cast after a definition for each other type that its uses need.

use rustc_hash::FxHashMap;

use super::constants::TypedConstants;
use super::needs::Needs;
use crate::{
    Body, CastOp, Const, ConstKind, Edit, FuncId, IdMap, Inst, Module, Op, Result, TiVec, Type, Value,
    ValueKind,
};

const BITCAST: Op = Op::Cast(CastOp::Bitcast);

pub(super) fn insert(
    module: &Module,
    id: FuncId,
    body: &mut Body,
    declared: &[Type],
    with_pointers: &TiVec<Const, bool>,
    constants: &mut TypedConstants,
) -> Result<()> {
    let needs = Needs { module, declared, returned: module.signature(id).result };
    let mut casts = Casts::default();
    let mut has_idle_cast = false;
    // An instruction's needs depend on its operands, so all are known before one is replaced.
    let mut wanted = Vec::new();
    for &block in &body.layout {
        for &inst in &body.blocks[block] {
            if is_plainly_typed(module, body, inst) {
                continue;
            }
            for (index, &operand) in body.operands(inst).iter().enumerate() {
                let (ty, is_untyped_inside) = match operand.kind() {
                    ValueKind::Inst(source) => (body[source].ty, false),
                    ValueKind::Const(constant) => (module.constant(constant).ty, with_pointers[constant]),
                    ValueKind::Block(_) => continue,
                };
                let need = ty.has_pointers().then(|| needs.of(body, inst, index)).flatten().unwrap_or(ty);
                if need != ty || is_untyped_inside {
                    wanted.push((inst, index, need));
                }
            }
            has_idle_cast |= idle_cast(module, body, inst).is_some();
        }
    }
    for (inst, index, need) in wanted {
        let operand = body.operands(inst)[index];
        let operand = operand.as_const().map_or(operand, |constant| constants.typed(module, constant).into());
        body.operands_mut(inst)[index] = casts.to(module, body, operand, need);
        has_idle_cast |= idle_cast(module, body, inst).is_some();
    }
    casts.place(body);
    if has_idle_cast {
        body.rewrite(module, |builder, inst| {
            Ok(idle_cast(module, builder.body, inst).map_or(Edit::Keep, Edit::Replace))
        })?;
    }
    Ok(())
}

/// A quick test that most instructions pass, and none that needs a cast.
#[inline]
fn is_plainly_typed(module: &Module, body: &Body, inst: Inst) -> bool {
    let type_of = |value: Value| value.as_inst().map(|source| body[source].ty);
    let holds = |pointer, ty| type_of(pointer).and_then(|pointer| module.types.pointee(pointer)) == Some(ty);
    match (body[inst].op, body.operands(inst)) {
        (Op::Load(_), &[pointer]) => holds(pointer, body[inst].ty),
        (Op::Store(_), &[pointer, value]) => type_of(value).is_some_and(|ty| holds(pointer, ty)),
        (Op::Alloca { .. }, []) => true,
        (Op::ExtractElement | Op::InsertElement | Op::ShuffleVector, _) => !body[inst].ty.has_pointers(),
        (op, _) => matches!(op, Op::Binary(_) | Op::FCmp(_) | Op::FNeg | Op::Jump | Op::Branch | Op::Switch),
    }
}

/// The operand of a cast that changes nothing.
#[inline]
fn idle_cast(module: &Module, body: &Body, inst: Inst) -> Option<Value> {
    let operand = matches!(body[inst].op, Op::Cast(CastOp::Bitcast)).then(|| body.operands(inst)[0])?;
    (body.type_of(module, operand) == body[inst].ty).then_some(operand)
}

#[derive(Default)]
struct Casts {
    /// What follows each instruction that is cast, and each of its casts but the last.
    next: IdMap<Inst, Inst>,
    /// The last cast of each instruction.
    last: IdMap<Inst, Inst>,
    /// Every cast but an instruction's first, which most often is its only one.
    made: FxHashMap<(Value, Type), Inst>,
    count: usize,
    /// The casts of parameters and constants.
    at_entry: Vec<Inst>,
}

impl Casts {
    fn to(&mut self, module: &Module, body: &mut Body, value: Value, ty: Type) -> Value {
        if body.type_of(module, value) == ty {
            return value;
        }
        if let Some(
            kind @ (ConstKind::Null | ConstKind::Undef | ConstKind::Poison | ConstKind::InlineAsm(_)),
        ) = value.as_const().map(|constant| &module.constant(constant).kind)
        {
            return module.intern_constant(ty, kind.clone()).into();
        }
        let source = value.as_inst().filter(|&source| body[source].op != Op::Param);
        let first = source.and_then(|source| self.next.get(source));
        if let Some(cast) =
            first.filter(|&cast| body[cast].ty == ty).or_else(|| self.made.get(&(value, ty)).copied())
        {
            return cast.into();
        }
        let cast = body.add_inst(BITCAST, ty, &[value]);
        self.count += 1;
        if source.is_none() || first.is_some() {
            self.made.insert((value, ty), cast);
        }
        match source {
            Some(source) => {
                (body[cast].pos, body[cast].location) = (body[source].pos, body[source].location);
                self.next.insert(self.last.insert(source, cast).unwrap_or(source), cast);
            }
            None => self.at_entry.push(cast),
        }
        cast.into()
    }

    fn place(self, body: &mut Body) {
        if self.count == 0 {
            return;
        }
        let mut waiting = self.at_entry;
        let mut old = Vec::new();
        for place in 0..body.layout.len() {
            let block = body.layout[place];
            old.append(&mut body.blocks[block]);
            for inst in old.drain(..) {
                if body[inst].op != Op::Phi {
                    body.blocks[block].append(&mut waiting);
                }
                body.blocks[block].push(inst);
                waiting.extend(std::iter::successors(self.next.get(inst), |&cast| self.next.get(cast)));
            }
        }
    }
}
