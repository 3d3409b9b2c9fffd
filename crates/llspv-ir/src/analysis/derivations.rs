//! Where a set of pointers may come from, at any offset and along any path.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::{Body, CastOp, Inst, Op, Value};

/// The numbers of the operands from which an instruction derives a pointer; none if it makes a new one.
pub fn pointer_operands(body: &Body, inst: Inst) -> impl Iterator<Item = usize> + use<> {
    match body[inst].op {
        Op::Gep { .. } | Op::Cast(CastOp::Bitcast | CastOp::AddrSpaceCast) => (0..1).step_by(1),
        Op::Select => (1..3).step_by(1),
        Op::Phi => (0..body.operands(inst).len()).step_by(2),
        _ => (0..0).step_by(1),
    }
}

/// Some pointers, and all that they are derived from.
pub struct Derivations {
    /// Each value, with those that are derived directly from it.
    derived: FxHashMap<Value, Vec<Value>>,
    origins: Vec<Value>,
}

impl Derivations {
    /// Follows `pointers` backwards. `sources` gives the values that one is derived from directly.
    pub fn trace<Sources: IntoIterator<Item = Value>>(
        pointers: impl IntoIterator<Item = Value>,
        sources: impl Fn(Value) -> Sources,
    ) -> Self {
        let mut derivations = Self { derived: FxHashMap::default(), origins: Vec::new() };
        let (mut pending, mut seen) = (Vec::from_iter(pointers), FxHashSet::default());
        while let Some(value) = pending.pop() {
            if !seen.insert(value) {
                continue;
            }
            derivations.derived.entry(value).or_default();
            let before = pending.len();
            for source in sources(value) {
                derivations.derived.entry(source).or_default().push(value);
                pending.push(source);
            }
            if pending.len() == before {
                derivations.origins.push(value);
            }
        }
        derivations
    }

    pub fn contains(&self, value: Value) -> bool {
        self.derived.contains_key(&value)
    }

    /// The values that are derived from nothing.
    pub fn origins(&self) -> impl Iterator<Item = Value> {
        self.origins.iter().copied()
    }

    /// The values that may come from an origin that passes `test`.
    pub fn derived_from(&self, test: impl Fn(Value) -> bool) -> FxHashSet<Value> {
        let mut pending: Vec<Value> = self.origins.iter().copied().filter(|&origin| test(origin)).collect();
        let mut found = FxHashSet::default();
        while let Some(value) = pending.pop() {
            if found.insert(value) {
                pending.extend(&self.derived[&value]);
            }
        }
        found
    }
}
