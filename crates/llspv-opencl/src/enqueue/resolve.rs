//! Traces a pointer to where it came from: through casts, constant offsets, phis and selects, and through
//! loads of variables and constants whose contents are known.

use llspv_ir::{
    Body, CastOp, Const, ConstKind, FuncId, GlobalKind, Inst, Module, Op, Type, Value, ValueKind, limits,
};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

/// An address: so many bytes past a value that is no cast and no constant offset.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Place {
    pub base: Value,
    pub offset: u64,
}

pub struct Resolver<'a> {
    module: &'a Module,
    body: &'a Body,
    /// What each instruction's result is an offset from, so that no chain of casts is walked twice.
    places: FxHashMap<Inst, Place>,
    /// What is stored into each private variable, at each offset; `None` where stores differ.
    stores: FxHashMap<Value, FxHashMap<u64, Option<Value>>>,
}

impl<'a> Resolver<'a> {
    pub fn new(module: &'a Module, body: &'a Body) -> Self {
        let mut resolver = Self { module, body, places: FxHashMap::default(), stores: FxHashMap::default() };
        let in_order = llspv_ir::cfg::reverse_postorder(body);
        for &inst in in_order.iter().flat_map(|&block| &body.blocks[block]) {
            if let Some(place) = resolver.step(body[inst].op, body.operands(inst)) {
                resolver.places.insert(inst, place);
            } else if let (Op::Store(_), &[pointer, value]) = (body[inst].op, body.operands(inst)) {
                resolver.note_store(pointer, value);
            }
        }
        resolver
    }

    fn note_store(&mut self, pointer: Value, value: Value) {
        let Place { base, offset } = self.place(pointer);
        if base.as_inst().is_some_and(|inst| matches!(self.body[inst].op, Op::Alloca { .. })) {
            let stored = self.stores.entry(base).or_default().entry(offset).or_insert(Some(value));
            *stored = stored.filter(|&earlier| earlier == value);
        }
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
        use CastOp::{AddrSpaceCast, Bitcast, IntToPtr, PtrToInt};
        match (op, operands) {
            (Op::Cast(Bitcast | AddrSpaceCast | PtrToInt | IntToPtr) | Op::Freeze, &[pointer]) => {
                Some(self.place(pointer))
            }
            (Op::Gep { source }, [pointer, indices @ ..]) => {
                let (added, Place { base, offset }) = (self.offset(source, indices)?, self.place(*pointer));
                Some(Place { base, offset: offset.wrapping_add(added) })
            }
            _ => None,
        }
    }

    fn offset(&self, source: Type, indices: &[Value]) -> Option<u64> {
        let module = self.module;
        let (mut ty, mut offset) = (source, 0u64);
        for (level, index) in indices.iter().enumerate() {
            let index = module.as_signed(index.as_const()?)? as u64;
            let member_offset = module.member_offsets(ty).get(index as usize).filter(|_| level > 0);
            if level > 0 {
                ty = module.types.member(ty, index)?;
            }
            offset =
                offset.wrapping_add(member_offset.copied().unwrap_or(index.wrapping_mul(module.size_of(ty))));
        }
        Some(offset)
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

    /// The values that two pointers may have together, where the same phis and selects choose both.
    pub fn pairs(&self, first: Value, second: Value) -> Vec<(Value, Value)> {
        let (body, mut pairs, mut seen) = (self.body, Vec::new(), FxHashSet::default());
        let choice = |value| {
            let Place { base, offset } = self.place(value);
            base.as_inst().filter(|_| offset == 0).map(|inst| (body[inst].op, body.operands(inst)))
        };
        let mut pending = vec![(first, second)];
        while let Some(pair) = pending.pop() {
            match choice(pair.0).zip(choice(pair.1)) {
                _ if !seen.insert(pair) => {}
                Some(((Op::Select, &[a, b, c]), (Op::Select, &[same, d, e]))) if a == same => {
                    pending.extend([(b, d), (c, e)])
                }
                Some(((Op::Phi, a), (Op::Phi, b)))
                    if a.iter().skip(1).step_by(2).eq(b.iter().skip(1).step_by(2)) =>
                {
                    pending.extend(a.iter().copied().zip(b.iter().copied()).step_by(2));
                }
                _ => pairs.push(pair),
            }
        }
        pairs
    }

    /// The one value that `pointer` is.
    pub fn only_source(&self, pointer: Value) -> Option<Value> {
        match self.sources(pointer)[..] {
            [Place { base, offset: 0 }] => Some(base),
            _ => None,
        }
    }

    /// What a load gives. Its address may itself be loaded, up to `depth` times.
    fn loaded(&self, load: Value, depth: usize) -> Option<Value> {
        let load = load.as_inst().filter(|&inst| matches!(self.body[inst].op, Op::Load(_)))?;
        let mut place = self.place(self.body.operands(load)[0]);
        if let Some(address) = self.loaded(place.base, depth.checked_sub(1)?) {
            let inner = self.place(address);
            place = Place { base: inner.base, offset: inner.offset.wrapping_add(place.offset) };
        }
        match self.constant_contents(place.base) {
            Some(contents) => self.part_at(contents, place.offset).map(Value::from),
            None => *self.stores.get(&place.base)?.get(&place.offset)?,
        }
    }

    fn constant_contents(&self, address: Value) -> Option<Const> {
        let global = &self.module.globals[self.module.as_global(address.as_const()?)?];
        global.initializer.filter(|_| global.kind == GlobalKind::Constant)
    }

    /// The scalar that starts `offset` bytes into a constant struct.
    fn part_at(&self, whole: Const, offset: u64) -> Option<Const> {
        let offsets = self.module.member_offsets(self.module.constant(whole).ty);
        match offsets.iter().rposition(|&start| start <= offset) {
            Some(member) => {
                self.part_at(self.module.element(whole, member as u64)?, offset - offsets[member])
            }
            None => (offset == 0).then_some(whole),
        }
    }

    pub fn function(&self, place: Place) -> Option<FuncId> {
        self.module.as_function(place.base.as_const().filter(|_| place.offset == 0)?)
    }

    /// The function whose address comes first in a variable or a constant: a literal's invoke function.
    pub fn function_in(&self, allocation: Value) -> Option<FuncId> {
        let function = |value: Value| self.function(self.place(value));
        match self.constant_contents(allocation) {
            Some(contents) => {
                self.module.constant_parts(contents).iter().find_map(|&part| function(part.into()))
            }
            None => {
                let stored = self
                    .stores
                    .get(&allocation)?
                    .iter()
                    .filter_map(|(&offset, &value)| Some((offset, function(value?)?)));
                stored.min_by_key(|&(offset, _)| offset).map(|(_, function)| function)
            }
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
