//! Traces a pointer to where it came from: through casts, constant offsets, phis and selects, and through loads of
//! memory whose contents are known.
//!
//! The contents of a variable are known only if every write to it is in sight. Once its address escapes, a callee or a
//! store through another pointer may change it, and a load of it is traced no further.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::{Derivations, PointerUse, pointer_operands, pointer_use};
use crate::{Body, Const, ConstKind, Flags, Inst, Module, Op, Type, Value, ValueKind, cfg, limits};

/// An address: so many bytes past a value that is no cast and no constant offset.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Place {
    pub base: Value,
    pub offset: u64,
}

pub struct PointerTracer<'a> {
    module: &'a Module,
    body: &'a Body,
    /// What each instruction's result is a constant offset from, so that no chain of casts is walked twice.
    places: FxHashMap<Inst, Place>,
    /// By their `alloca`s.
    variables: FxHashMap<Inst, Variable>,
}

/// What a body does to a private variable.
#[derive(Default)]
struct Variable {
    /// By their offsets.
    stores: BTreeMap<u64, Stored>,
    /// Whether something other than `stores` may write it.
    has_other_writes: bool,
    escapes: bool,
}

#[derive(Clone, Copy)]
struct Stored {
    /// `None` where stores differ or overlap.
    value: Option<Value>,
    bytes: u64,
}

impl<'a> PointerTracer<'a> {
    pub fn new(module: &'a Module, body: &'a Body) -> Self {
        let mut tracer = Self { module, body, places: FxHashMap::default(), variables: FxHashMap::default() };
        let blocks = cfg::reverse_postorder(body);
        let insts = || blocks.iter().flat_map(|&block| &body.blocks[block]).copied();
        // The variable that each pointer is into, at any offset.
        let mut owners: FxHashMap<Value, Inst> = FxHashMap::default();
        for inst in insts() {
            if let Op::Alloca { .. } = body[inst].op {
                owners.insert(inst.into(), inst);
                tracer.variables.insert(inst, Variable::default());
            } else if let Some(base) = body.operands(inst).first()
                && pointer_use(module, body, inst, 0) == PointerUse::Derives
            {
                if let Some(&owner) = owners.get(base) {
                    owners.insert(inst.into(), owner);
                }
                if let Some(place) = tracer.step(body[inst].op, body.operands(inst)) {
                    tracer.places.insert(inst, place);
                }
            }
        }
        // A phi may use a pointer before its definition, so uses take a second sweep.
        for inst in insts() {
            for (index, operand) in body.operands(inst).iter().enumerate() {
                if let Some(&variable) = owners.get(operand) {
                    tracer.note_use(variable, inst, index);
                }
            }
        }
        tracer.variables.values_mut().for_each(Variable::forget_overlapping_stores);
        tracer
    }

    fn note_use(&mut self, alloca: Inst, user: Inst, index: usize) {
        let (module, body) = (self.module, self.body);
        let place = self.place(body.operands(user)[index]);
        let variable = self.variables.entry(alloca).or_default();
        match (pointer_use(module, body, user, index), body[user].op) {
            (PointerUse::Inspects | PointerUse::Derives | PointerUse::Reads, _) => {}
            (PointerUse::Writes, Op::Store(_)) if place.base == alloca.into() => {
                let value = body.operands(user)[1];
                variable.store(place.offset, value, module.store_size_of(body.type_of(module, value)));
            }
            (PointerUse::Writes, _) => variable.has_other_writes = true,
            (PointerUse::Captures, _) => (variable.has_other_writes, variable.escapes) = (true, true),
        }
    }

    /// Whether the address of a variable may outlive the values that are computed directly from it: it is stored,
    /// merged with others, or given to something that may keep it.
    pub fn escapes(&self, alloca: Inst) -> bool {
        self.variables.get(&alloca).is_some_and(|variable| variable.escapes)
    }

    /// Takes the stores in sight for all that writes the variables that pass `test`. The caller must have the
    /// source language's word for it.
    pub fn assume_no_other_writes(&mut self, test: impl Fn(&Self, Inst) -> bool) {
        let allocas: Vec<Inst> =
            self.variables.keys().copied().filter(|&alloca| test(self, alloca)).collect();
        for alloca in allocas {
            self.variables.entry(alloca).or_default().has_other_writes = false;
        }
    }

    /// The values that a variable is stored with or a constant struct holds, lowest first. A variable need not hold
    /// them still.
    pub fn initial_members(&self, allocation: Value) -> Vec<Value> {
        if let Some(contents) = self.constant_contents(allocation) {
            return self.module.constant_parts(contents).iter().map(|&part| part.into()).collect();
        }
        let variable = allocation.as_inst().and_then(|alloca| self.variables.get(&alloca));
        variable
            .iter()
            .flat_map(|variable| variable.stores.values())
            .filter_map(|stored| stored.value)
            .collect()
    }

    pub fn place(&self, pointer: Value) -> Place {
        let traced = match pointer.kind() {
            ValueKind::Inst(inst) => self.places.get(&inst).copied(),
            ValueKind::Const(constant) => match &self.module.constant(constant).kind {
                ConstKind::Expr(expr) => {
                    self.step(expr.op, &expr.operands.iter().map(|&part| part.into()).collect::<Vec<_>>())
                }
                _ => None,
            },
            ValueKind::Block(_) => None,
        };
        traced.unwrap_or(Place { base: pointer, offset: 0 })
    }

    /// The place that an operation gives, if it is a cast or adds a constant.
    fn step(&self, op: Op, operands: &[Value]) -> Option<Place> {
        use crate::CastOp::{AddrSpaceCast, Bitcast, IntToPtr, PtrToInt};
        match (op, operands) {
            (Op::Cast(Bitcast | AddrSpaceCast | PtrToInt | IntToPtr) | Op::Freeze, &[pointer]) => {
                Some(self.place(pointer))
            }
            (Op::Gep { source }, [pointer, indices @ ..]) => {
                let (added, varying) = self.module.offset_terms(source, indices);
                let Place { base, offset } = self.place(*pointer);
                varying.is_empty().then_some(Place { base, offset: offset.wrapping_add(added) })
            }
            _ => None,
        }
    }

    /// Every place that `pointer` may be, in a fixed order.
    pub fn sources(&self, pointer: Value) -> SmallVec<[Place; 2]> {
        let (mut sources, mut seen, mut pending) = (SmallVec::new(), FxHashSet::default(), vec![pointer]);
        while let Some(value) = pending.pop() {
            let place = self.place(value);
            if !seen.insert(place) {
                continue;
            }
            let inst = place.base.as_inst().filter(|_| place.offset == 0);
            match inst.map(|inst| (inst, self.body[inst].op, self.body.operands(inst))) {
                Some((phi, Op::Phi, _)) => pending.extend(self.body.incoming(phi).map(|(value, _)| value)),
                Some((_, Op::Select, [_, choices @ ..])) => pending.extend(choices),
                _ => match self.loaded(place.base, limits::NESTING).filter(|_| place.offset == 0) {
                    Some(value) => pending.push(value),
                    None => sources.push(place),
                },
            }
        }
        sources
    }

    /// The one value that `pointer` is.
    pub fn only_source(&self, pointer: Value) -> Option<Value> {
        match self.sources(pointer)[..] {
            [Place { base, offset: 0 }] => Some(base),
            _ => None,
        }
    }

    /// The objects that `pointers` may be into, whatever the offset.
    pub fn derivations(&self, pointers: impl IntoIterator<Item = Value>) -> Derivations {
        Derivations::trace(pointers, |value| -> SmallVec<[Value; 2]> {
            let Some(inst) = value.as_inst() else { return SmallVec::new() };
            let operands = pointer_operands(self.body, inst).map(|index| self.body.operands(inst)[index]);
            operands.chain(self.loaded(value, limits::NESTING)).collect()
        })
    }

    /// What a load gives. Its address may itself be loaded, up to `depth` times.
    fn loaded(&self, load: Value, depth: usize) -> Option<Value> {
        let load = load.as_inst()?;
        if !matches!(self.body[load].op, Op::Load(_)) || self.body[load].flags.contains(Flags::VOLATILE) {
            return None;
        }
        let mut place = self.place(self.body.operands(load)[0]);
        if let Some(address) = self.loaded(place.base, depth.checked_sub(1)?) {
            let inner = self.place(address);
            place = Place { base: inner.base, offset: inner.offset.wrapping_add(place.offset) };
        }
        let value = match self.constant_contents(place.base) {
            Some(contents) => self.part_at(contents, place.offset)?.into(),
            None => self.variables.get(&place.base.as_inst()?)?.value_at(place.offset)?,
        };
        let bytes = |value| self.module.store_size_of(self.body.type_of(self.module, value));
        (bytes(value) == bytes(load.into())).then_some(value)
    }

    fn constant_contents(&self, address: Value) -> Option<Const> {
        self.module.globals[self.module.as_global(address.as_const()?)?].fixed_value()
    }

    /// The member that starts `offset` bytes into a constant struct, and is no struct itself.
    fn part_at(&self, whole: Const, offset: u64) -> Option<Const> {
        let offsets = self.module.member_offsets(self.module.constant(whole).ty);
        match offsets.iter().rposition(|&start| start <= offset) {
            Some(member) => {
                self.part_at(self.module.element(whole, member as u64)?, offset - offsets[member])
            }
            None => (offset == 0).then_some(whole),
        }
    }

    /// The type of the one object that an `alloca` or a global is.
    pub fn allocated_type(&self, allocation: Value) -> Option<Type> {
        match allocation.kind() {
            ValueKind::Inst(inst) => match (self.body[inst].op, self.body.operands(inst)) {
                (Op::Alloca { ty, .. }, []) => Some(ty),
                _ => None,
            },
            ValueKind::Const(address) => {
                self.module.as_global(address).map(|id| self.module.globals[id].ty())
            }
            ValueKind::Block(_) => None,
        }
    }
}

impl Variable {
    fn store(&mut self, offset: u64, value: Value, bytes: u64) {
        let stored = self.stores.entry(offset).or_insert(Stored { value: Some(value), bytes });
        stored.value = stored.value.filter(|&earlier| earlier == value);
        stored.bytes = stored.bytes.max(bytes);
    }

    fn forget_overlapping_stores(&mut self) {
        let starts: Vec<u64> = self.stores.keys().copied().collect();
        let mut written_to = 0;
        for (position, (&start, stored)) in self.stores.iter_mut().enumerate() {
            let end = start.saturating_add(stored.bytes);
            if start < written_to || starts.get(position + 1).is_some_and(|&next| next < end) {
                stored.value = None;
            }
            written_to = written_to.max(end);
        }
    }

    fn value_at(&self, offset: u64) -> Option<Value> {
        if self.has_other_writes { None } else { self.stores.get(&offset)?.value }
    }
}
