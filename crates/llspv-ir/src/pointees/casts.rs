//! Puts one cast after a definition for each other type that its uses need.

use rustc_hash::FxHashMap;

use super::constants::TypedConstants;
use super::needs::Needs;
use super::repoint;
use crate::analysis::Holders;
use crate::{
    Body, CastOp, ConstKind, Edit, Flags, FuncId, Inst, Instruction, Module, Op, Pos, Result, TiVec, Type,
    Value, ValueKind,
};

const BITCAST: Op = Op::Cast(CastOp::Bitcast);

pub(super) fn insert(
    module: &Module,
    id: FuncId,
    body: &mut Body,
    declared: &[Type],
    with_pointers: &Holders,
    constants: &mut TypedConstants,
) -> Result<()> {
    let needs = Needs { module, declared, returned: module.signature(id).result };
    let mut has_idle_cast = false;
    // An instruction's needs depend on its operands, so all are known before one is replaced.
    let mut wanted = Vec::new();
    for &block in &body.layout {
        for &inst in &body.blocks[block] {
            let instruction = &body[inst];
            if takes_no_pointer(instruction) {
                continue;
            }
            let operands = body.operands(inst);
            if operands.is_empty() {
                continue;
            }
            if let Some((pointer, pointee)) = plain_access(body, instruction, operands, with_pointers) {
                let need = repoint(module, pointer, pointee);
                if need != pointer {
                    wanted.push((inst, 0, need));
                }
                continue;
            }
            for (index, &operand) in operands.iter().enumerate() {
                let (ty, is_untyped_inside) = match operand.kind() {
                    ValueKind::Inst(source) => (body[source].ty, false),
                    ValueKind::Const(constant) => {
                        (module.constant(constant).ty, with_pointers.contains(constant))
                    }
                    ValueKind::Block(_) => continue,
                };
                let need = ty.has_pointers().then(|| needs.of(body, inst, index)).flatten().unwrap_or(ty);
                if need != ty || is_untyped_inside {
                    wanted.push((inst, index as u32, need));
                }
            }
            has_idle_cast |= idle_cast(module, body, inst).is_some();
        }
    }
    body.reserve(wanted.len());
    let mut casts = Casts::new(if wanted.is_empty() { 0 } else { body.inst_count() });
    for (inst, index, need) in wanted {
        let index = index as usize;
        let operand = body.operands(inst)[index];
        let operand = operand.as_const().map_or(operand, |constant| constants.typed(module, constant).into());
        body.operands_mut(inst)[index] = casts.to(module, body, operand, need);
        has_idle_cast |= idle_cast(module, body, inst).is_some();
    }
    casts.place(body);
    if has_idle_cast {
        let is_cast = |body: &Body, inst: Inst| matches!(body[inst].op, BITCAST);
        body.rewrite_where(module, is_cast, |builder, inst| {
            Ok(idle_cast(module, builder.body, inst).map_or(Edit::Keep, Edit::Replace))
        })?;
    }
    Ok(())
}

#[inline(always)]
fn takes_no_pointer(instruction: &Instruction) -> bool {
    match instruction.op {
        Op::ExtractElement | Op::InsertElement | Op::ShuffleVector => !instruction.ty.has_pointers(),
        op => matches!(op, Op::Binary(_) | Op::FCmp(_) | Op::FNeg | Op::Jump | Op::Branch | Op::Switch),
    }
}

/// For the commonest uses of a pointer that an instruction made: its type, and what it must point to.
#[inline(always)]
fn plain_access(
    body: &Body,
    instruction: &Instruction,
    operands: &[Value],
    with_pointers: &Holders,
) -> Option<(Type, Type)> {
    let type_of = |value: Value| value.as_inst().map(|source| body[source].ty);
    let is_number = |index: &Value| index.as_const().is_none_or(|index| !with_pointers.contains(index));
    match (instruction.op, operands) {
        (Op::Load(_), &[pointer]) => Some((type_of(pointer)?, instruction.ty)),
        (Op::Gep { source }, &[base, ..])
            if !instruction.ty.is_vector() && operands[1..].iter().all(is_number) =>
        {
            Some((type_of(base)?, source))
        }
        (Op::Store(_), &[pointer, value]) => {
            Some((type_of(pointer)?, type_of(value).filter(|ty| !ty.has_pointers())?))
        }
        _ => None,
    }
}

/// The operand of a cast that changes nothing.
#[inline]
fn idle_cast(module: &Module, body: &Body, inst: Inst) -> Option<Value> {
    let operand = matches!(body[inst].op, Op::Cast(CastOp::Bitcast)).then(|| body.operands(inst)[0])?;
    (body.type_of(module, operand) == body[inst].ty).then_some(operand)
}

struct Casts {
    /// The first cast of each instruction, which most often is its only one.
    first: TiVec<Inst, Option<Inst>>,
    /// Its others, in order.
    later: FxHashMap<Inst, Vec<Inst>>,
    /// Every cast but an instruction's first.
    made: FxHashMap<(Value, Type), Inst>,
    /// The casts of parameters and constants.
    at_entry: Vec<Inst>,
}

impl Casts {
    fn new(inst_count: usize) -> Self {
        let (later, made, at_entry) = Default::default();
        Self { first: vec![None; inst_count].into(), later, made, at_entry }
    }

    #[inline(always)]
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
        let source = value.as_inst().filter(|&source| !matches!(body[source].op, Op::Param));
        match source.map(|source| (source, self.first[source])) {
            Some((source, None)) => (*self.first[source].insert(cast_of(body, value, ty))).into(),
            Some((_, Some(first))) if body[first].ty == ty => first.into(),
            _ => self.other(body, value, source, ty).into(),
        }
    }

    fn other(&mut self, body: &mut Body, value: Value, source: Option<Inst>, ty: Type) -> Inst {
        *self.made.entry((value, ty)).or_insert_with(|| match source {
            Some(source) => *self.later.entry(source).or_default().push_mut(cast_of(body, value, ty)),
            None => *self.at_entry.push_mut(body.add_inst(BITCAST, ty, &[value])),
        })
    }

    fn place(self, body: &mut Body) {
        if self.first.is_empty() {
            return;
        }
        let mut waiting = self.at_entry;
        let mut placed = Vec::new();
        for &block in &body.layout {
            let old = &body.blocks[block];
            if waiting.is_empty() && old.iter().all(|&inst| self.first[inst].is_none()) {
                continue;
            }
            placed.reserve(old.len() + old.len() / 2);
            for &inst in old {
                if !waiting.is_empty() && !matches!(body[inst].op, Op::Phi) {
                    waiting.drain(..).for_each(|cast| placed.push(cast));
                }
                placed.push(inst);
                if let Some(first) = self.first[inst] {
                    waiting.push(first);
                    self.later.get(&inst).into_iter().for_each(|later| waiting.extend(later));
                }
            }
            body.blocks[block] = std::mem::take(&mut placed);
        }
    }
}

/// A cast that shares the place of the instruction that it casts.
#[inline(always)]
fn cast_of(body: &mut Body, value: Value, ty: Type) -> Inst {
    let place =
        value.as_inst().map_or((Pos::UNKNOWN, None), |source| (body[source].pos, body[source].location));
    body.add_placed(BITCAST, ty, Flags::empty(), place, &[value])
}
