//! Finds where each uncertain pointer may point, in terms of its function's parameters.
//!
//! Callees come first, so a call's result is known from its arguments. Each body is analysed once, however many instances
//! it gets. What is known of a value only grows, and by a bounded number of steps, so the time is linear.

use llspv_ir::analysis::{CallGraph, pointer_operands};
use llspv_ir::{Body, CastOp, FuncId, IdMap, Inst, Intrinsic, Module, Op, TiVec, Value};
use smallvec::SmallVec;

use super::{Spaces, Uncertain, is_global_pointer};

/// A function's uncertain parameters past these may point anywhere.
pub const TRACKED_PARAMETERS: usize = u32::BITS as usize;

/// A pointer is into one of `spaces`, or into the same space as one of `params`.
#[derive(Clone, Copy, PartialEq, Eq, Default)]
pub struct Origin {
    spaces: Spaces,
    /// A bit for each of [`Origins::params`].
    params: u32,
}

impl Origin {
    fn fixed(spaces: Spaces) -> Self {
        Self { spaces, params: 0 }
    }

    fn union(self, other: Self) -> Self {
        Self { spaces: self.spaces | other.spaces, params: self.params | other.params }
    }

    /// Those of `all`, which has an item for each uncertain parameter, that the pointer may come from.
    fn among<T: Copy>(self, all: &[T]) -> impl Iterator<Item = T> {
        let tracked = all.iter().take(TRACKED_PARAMETERS).enumerate();
        tracked.filter(move |(position, _)| self.params >> position & 1 == 1).map(|(_, &item)| item)
    }

    pub fn given(self, arguments: &[Spaces]) -> Spaces {
        self.among(arguments).fold(self.spaces, Spaces::union)
    }
}

/// What is known of one function.
pub struct Origins {
    /// The uncertain parameters.
    pub params: Vec<Inst>,
    pub result: Origin,
    /// Of each uncertain value; and of each slot, what it holds.
    values: TiVec<Inst, Origin>,
    is_uncertain: TiVec<Inst, bool>,
    /// The slot that each value is the address of. A slot is a variable that holds one pointer and is only loaded and
    /// stored, as unoptimised code has for each parameter.
    slots: IdMap<Inst, Inst>,
}

impl Origins {
    pub fn is_uncertain(&self, inst: Inst) -> bool {
        self.is_uncertain[inst]
    }

    /// The origin of any pointer.
    pub fn of(&self, module: &Module, body: &Body, pointer: Value) -> Origin {
        match (pointer.as_inst(), pointer.as_const()) {
            (Some(inst), _) if self.is_uncertain[inst] => self.values[inst],
            (_, Some(constant)) if module.is_null(constant) || module.is_undefined(constant) => {
                Origin::default()
            }
            _ => module
                .types
                .space(body.type_of(module, pointer))
                .map(Spaces::of)
                .map(Origin::fixed)
                .unwrap_or_default(),
        }
    }

    /// The origin of what `address` holds, if it is that of a slot.
    pub fn of_slot(&self, address: Value) -> Option<Origin> {
        self.slot(address).map(|slot| self.values[slot])
    }

    fn slot(&self, address: Value) -> Option<Inst> {
        self.slots.get(address.as_inst()?)
    }
}

pub fn infer(module: &Module, uncertain: &Uncertain) -> IdMap<FuncId, Origins> {
    let mut all = IdMap::default();
    for id in CallGraph::new(module).components().flatten() {
        if let Some(body) = module.body(id) {
            let origins = Inference::new(module, id, body, uncertain).solve(uncertain.anywhere, &all);
            all.insert(id, origins);
        }
    }
    all
}

struct Inference<'a> {
    module: &'a Module,
    body: &'a Body,
    origins: Origins,
    /// The values and slots that each one flows into.
    users: TiVec<Inst, SmallVec<[Inst; 2]>>,
}

impl<'a> Inference<'a> {
    fn new(module: &'a Module, id: FuncId, body: &'a Body, uncertain: &Uncertain) -> Self {
        let count = body.inst_count();
        let is_uncertain: TiVec<Inst, bool> = (0..count)
            .map(Inst::new)
            .map(|inst| is_global_pointer(module, body[inst].ty) && (uncertain.values)(id, inst))
            .collect();
        let origins = Origins {
            params: body.params().filter(|&param| is_uncertain[param]).collect(),
            result: Origin::default(),
            values: vec![Origin::default(); count].into(),
            slots: find_slots(module, body, &is_uncertain),
            is_uncertain,
        };
        Self { module, body, origins, users: vec![SmallVec::new(); count].into() }
    }

    fn solve(mut self, anywhere: Spaces, callees: &IdMap<FuncId, Origins>) -> Origins {
        let (module, body) = (self.module, self.body);
        for (position, &param) in self.origins.params.iter().enumerate() {
            self.origins.values[param] = match position {
                ..TRACKED_PARAMETERS => Origin { spaces: Spaces::empty(), params: 1 << position },
                _ => Origin::fixed(anywhere),
            };
        }
        for inst in body.insts() {
            if let (Op::Store(_), &[address, value]) = (body[inst].op, body.operands(inst))
                && let Some(slot) = self.origins.slot(address)
            {
                self.flow(value, slot);
            } else if self.origins.is_uncertain[inst] && !self.connect(inst, callees) {
                self.origins.values[inst] = Origin::fixed(anywhere);
            }
        }
        self.propagate();
        let returns = body.insts().filter(|&inst| body[inst].op == Op::Return);
        let returned =
            returns.flat_map(|inst| body.operands(inst)).map(|&it| self.origins.of(module, body, it));
        self.origins.result = returned.fold(Origin::default(), Origin::union);
        self.origins
    }

    /// Records where an uncertain value comes from. False if that cannot be told.
    fn connect(&mut self, inst: Inst, callees: &IdMap<FuncId, Origins>) -> bool {
        let (body, operands) = (self.body, self.body.operands(inst));
        match body[inst].op {
            Op::Load(_) => {
                let Some(slot) = self.origins.slot(operands[0]) else { return false };
                self.users[slot].push(inst);
            }
            Op::Call { .. } => {
                let callee = body.callee(self.module, inst).and_then(|id| callees.get_ref(id));
                let Some(callee) = callee else { return false };
                self.origins.values[inst].spaces |= callee.result.spaces;
                callee
                    .result
                    .among(&callee.params)
                    .for_each(|param| self.flow(operands[param.index() + 1], inst));
            }
            _ if pointer_operands(body, inst).next().is_none() => return false,
            _ => pointer_operands(body, inst).for_each(|index| self.flow(operands[index], inst)),
        }
        true
    }

    fn flow(&mut self, from: Value, to: Inst) {
        match from.as_inst().filter(|&inst| self.origins.is_uncertain[inst]) {
            Some(inst) => self.users[inst].push(to),
            None => {
                let origin = self.origins.of(self.module, self.body, from);
                self.origins.values[to] = self.origins.values[to].union(origin);
            }
        }
    }

    fn propagate(&mut self) {
        let values = &mut self.origins.values;
        let mut pending: Vec<Inst> =
            values.keys().filter(|&inst| values[inst] != Origin::default()).collect();
        while let Some(source) = pending.pop() {
            for &user in &self.users[source] {
                let grown = values[user].union(values[source]);
                if std::mem::replace(&mut values[user], grown) != grown {
                    pending.push(user);
                }
            }
        }
    }
}

fn find_slots(module: &Module, body: &Body, is_uncertain: &TiVec<Inst, bool>) -> IdMap<Inst, Inst> {
    let is_cast = |op| matches!(op, Op::Cast(CastOp::Bitcast | CastOp::AddrSpaceCast));
    let mut slots = IdMap::default();
    for inst in body.insts() {
        *slots.slot(inst) = match (body[inst].op, body.operands(inst)) {
            (Op::Alloca { ty, .. }, []) if is_global_pointer(module, ty) => Some(inst),
            (op, [source]) if is_cast(op) => source.as_inst().and_then(|source| slots.get(source)),
            _ => None,
        };
    }
    let mut has_other_uses: TiVec<Inst, bool> = vec![false; body.inst_count()].into();
    for user in body.insts() {
        for (index, operand) in body.operands(user).iter().enumerate() {
            let Some(slot) = operand.as_inst().and_then(|address| slots.get(address)) else { continue };
            has_other_uses[slot] |= !match body[user].op {
                Op::Load(_) => is_uncertain[user],
                Op::Store(_) => {
                    index == 0 && is_global_pointer(module, body.type_of(module, body.operands(user)[1]))
                }
                Op::Intrinsic(Intrinsic::LifetimeStart | Intrinsic::LifetimeEnd) => true,
                op => is_cast(op) || op.is_debug(),
            };
        }
    }
    slots.iter().filter(|&(_, &slot)| !has_other_uses[slot]).map(|(address, &slot)| (address, slot)).collect()
}
