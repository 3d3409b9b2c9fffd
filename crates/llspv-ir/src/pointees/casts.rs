//! Puts one cast after a definition for each other type that its uses need.

use rustc_hash::FxHashMap;

use super::constants::{TypedConstants, WithPointers};
use super::needs::Needs;
use super::repoint;
use crate::{
    Body, CastOp, ConstKind, Edit, Flags, FuncId, Inst, Instruction, Kinds, Module, Op, Pos, Result, TiVec,
    Type, Value,
};

const BITCAST: Op = Op::Cast(CastOp::Bitcast);

pub(super) fn insert(
    module: &Module,
    id: FuncId,
    body: &mut Body,
    declared: &[Type],
    with_pointers: &WithPointers,
    constants: &mut TypedConstants,
) -> Result<()> {
    let needs = Needs { module, declared, returned: module.signature(id).result };
    // An instruction's needs depend on its operands, so all are known before one is replaced.
    let Survey { wanted, mut has_idle_cast } = Survey::of(module, body, &needs, with_pointers);
    body.reserve(wanted.len());
    let mut casts = Casts::new(if wanted.is_empty() { 0 } else { body.inst_count() });
    for (inst, index, need) in wanted {
        let operand = body.operands(inst)[index as usize];
        let operand = operand.as_const().map_or(operand, |constant| constants.typed(module, constant).into());
        body.operands_mut(inst)[index as usize] = casts.to(module, body, operand, need);
        has_idle_cast |= idle_cast(module, body, inst).is_some();
    }
    casts.place(body);
    if has_idle_cast {
        let is_cast = |body: &Body, inst: Inst| matches!(body[inst].op, BITCAST);
        body.rewrite_where(module, Kinds::CAST, is_cast, |builder, inst| {
            Ok(idle_cast(module, builder.body, inst).map_or(Edit::Keep, Edit::Replace))
        })?;
    }
    Ok(())
}

/// What a body's uses lack.
#[derive(Default)]
struct Survey {
    /// A user, the index of one of its operands, and the type that it needs there.
    wanted: Vec<(Inst, u32, Type)>,
    has_idle_cast: bool,
}

impl Survey {
    #[inline(never)]
    fn of(module: &Module, body: &Body, needs: &Needs, with_pointers: &WithPointers) -> Self {
        let mut survey = Self::default();
        let are_numbers_plain = !with_pointers.include_numbers;
        body.for_each(|inst, instruction| match instruction.op {
            Op::Binary(_) | Op::FCmp(_) | Op::FNeg | Op::Jump | Op::Branch | Op::Switch
                if are_numbers_plain => {}
            Op::ExtractElement | Op::InsertElement | Op::ShuffleVector
                if are_numbers_plain && !instruction.ty.has_pointers() => {}
            _ if let Some((pointer, pointee)) = plain_access(module, body, instruction) => {
                let need = repoint(module, pointer, pointee);
                if need != pointer {
                    survey.wanted.push((inst, 0, need));
                }
            }
            _ => {
                let may_lack = |&operand: &Value| {
                    body.type_of(module, operand).has_pointers() || with_pointers.contains(operand)
                };
                if matches!(instruction.op, BITCAST) || body.operands_of(instruction).iter().any(may_lack) {
                    survey.look_at_operands(module, body, inst, needs, with_pointers);
                }
            }
        });
        survey
    }

    #[inline(never)]
    fn look_at_operands(
        &mut self,
        module: &Module,
        body: &Body,
        inst: Inst,
        needs: &Needs,
        with_pointers: &WithPointers,
    ) {
        // The callee of a direct call has any type.
        let first = usize::from(body.callee(module, inst).is_some());
        for (index, &operand) in body.operands(inst).iter().enumerate().skip(first) {
            let ty = body.type_of(module, operand);
            let need = ty.has_pointers().then(|| needs.of(body, inst, index)).flatten().unwrap_or(ty);
            if need != ty || with_pointers.contains(operand) {
                self.wanted.push((inst, index as u32, need));
            }
        }
        self.has_idle_cast |= idle_cast(module, body, inst).is_some();
    }
}

/// For the commonest uses of a pointer that an instruction made: its type, and what it must point to.
#[inline(always)]
fn plain_access(module: &Module, body: &Body, instruction: &Instruction) -> Option<(Type, Type)> {
    let is_plain = |value: Value| value.as_const().is_none_or(|it| module.constant_parts(it).is_empty());
    match (instruction.op, body.operands_of(instruction)) {
        (Op::Load(_), &[pointer]) => Some((body.source(pointer)?.ty, instruction.ty)),
        (Op::Gep { source }, &[base, ref indices @ ..])
            if !instruction.ty.is_vector() && indices.iter().copied().all(is_plain) =>
        {
            Some((body.source(base)?.ty, source))
        }
        (Op::Store(_), &[pointer, value]) if is_plain(value) => Some((
            body.source(pointer)?.ty,
            Some(body.type_of(module, value)).filter(|ty| !ty.has_pointers())?,
        )),
        _ => None,
    }
}

/// The operand of a cast that changes nothing.
#[inline(always)]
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
        let Some(source) = value.as_inst() else { return self.of_constant(module, body, value, ty) };
        match self.first[source] {
            Some(first) if body[first].ty == ty => first.into(),
            None => {
                let cast = match is_param(body, source) {
                    true => self.other(body, value, None, ty),
                    false => cast_of(body, value, ty),
                };
                (*self.first[source].insert(cast)).into()
            }
            Some(_) => self.other(body, value, Some(source).filter(|&it| !is_param(body, it)), ty).into(),
        }
    }

    #[inline(never)]
    fn of_constant(&mut self, module: &Module, body: &mut Body, value: Value, ty: Type) -> Value {
        match value.as_const().map(|constant| &module.constant(constant).kind) {
            Some(
                kind @ (ConstKind::Null | ConstKind::Undef | ConstKind::Poison | ConstKind::InlineAsm(_)),
            ) => module.intern_constant(ty, kind.clone()).into(),
            _ => self.other(body, value, None, ty).into(),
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
        let mut at_entry = &self.at_entry[..];
        for &block in &body.layout {
            let old = &body.blocks[block];
            if at_entry.is_empty() && old.iter().all(|&inst| self.first[inst].is_none()) {
                continue;
            }
            let (phis, others) = old.split_at(body.phis(block).count());
            let mut placed = Vec::with_capacity(at_entry.len() + old.len() + old.len() / 2);
            placed.extend_from_slice(phis);
            placed.extend_from_slice(std::mem::take(&mut at_entry));
            phis.iter().for_each(|&phi| self.push_casts_of(phi, &mut placed));
            for &inst in others {
                placed.push(inst);
                self.push_casts_of(inst, &mut placed);
            }
            body.blocks[block] = placed;
        }
    }

    #[inline(always)]
    fn push_casts_of(&self, inst: Inst, placed: &mut Vec<Inst>) {
        if let Some(first) = self.first[inst] {
            placed.push(first);
            if let Some(later) = self.later.get(&inst) {
                placed.extend(later);
            }
        }
    }
}

fn is_param(body: &Body, inst: Inst) -> bool {
    inst.index() < body.params().len()
}

/// A cast that shares the place of the instruction that it casts.
#[inline(always)]
fn cast_of(body: &mut Body, value: Value, ty: Type) -> Inst {
    let place = body.source(value).map_or((Pos::UNKNOWN, None), |source| (source.pos, source.location));
    body.add_placed(BITCAST, ty, Flags::empty(), place, &[value])
}
