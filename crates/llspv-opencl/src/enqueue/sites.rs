//! Finds out, for each call in a body, which block it takes or calls.

use std::collections::BTreeMap;

use llspv_grammar::Opcode;
use llspv_ir::analysis::{Place, PointerTracer};
use llspv_ir::{Align, Body, Error, FuncId, Inst, Module, Op, Result, Type, Value};
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::block::{Captures, EntryPoints, Extent, is_block_function, realign};
use super::calls::{Callee, Callees, Generation, sort_operands};

/// What is known of one call's block.
pub struct Site {
    /// An optimiser that merges two calls leaves more than one.
    pub choices: SmallVec<[Choice; 1]>,
    pub range_type: Option<Type>,
}

/// A block that a call may take.
pub struct Choice {
    /// The function that the call names.
    pub function: FuncId,
    /// The entry point that runs it, once the site is prepared.
    pub kernel: FuncId,
    pub captures: Captures,
    /// The literal, if it is all of one global or variable.
    pub literal: Option<Value>,
    /// The variables and globals that the literal may be in, with their types.
    allocations: Vec<(Value, Type)>,
}

impl Choice {
    fn new(function: FuncId, captures: Captures) -> Self {
        Self { function, kernel: function, captures, literal: None, allocations: Vec::new() }
    }
}

impl Site {
    /// Aligns the literals, and makes the entry points.
    pub fn prepare(
        &mut self,
        module: &mut Module,
        body: &mut Body,
        entry_points: &mut EntryPoints,
    ) -> Result<()> {
        for choice in &mut self.choices {
            for &(allocation, ty) in &choice.allocations {
                let align = realign(module, body, allocation, ty);
                if choice.literal.is_some() {
                    choice.captures = Captures::Literal(Some(Extent::new(module.store_size_of(ty), align)?));
                }
            }
            choice.kernel = entry_points.of(module, choice.function, choice.captures)?;
        }
        Ok(())
    }
}

/// The calls in one body that take or call a block.
pub struct BlockUses {
    pub sites: Vec<(Inst, Site)>,
    /// Calls through a block's invoke pointer, with the function that each reaches.
    pub direct_calls: Vec<(Inst, FuncId)>,
}

struct Tracer<'a> {
    module: &'a Module,
    body: &'a Body,
    callees: &'a Callees,
    pointers: PointerTracer<'a>,
}

impl BlockUses {
    pub fn of(module: &Module, body: &Body, callees: &Callees) -> Result<Self> {
        let mut uses = Self { sites: Vec::new(), direct_calls: Vec::new() };
        let mut tracer = None;
        for call in body.insts().filter(|&inst| matches!(body[inst].op, Op::Call { .. })) {
            let known = match body.callee(module, call) {
                Some(callee) if !callees.contains_key(&callee) => continue,
                callee => callee.map(|callee| callees[&callee]),
            };
            let tracer = tracer.get_or_insert_with(|| Tracer::new(module, body, callees));
            match known {
                None => uses
                    .direct_calls
                    .extend(tracer.called_function(body.operands(call)[0]).map(|callee| (call, callee))),
                Some(Callee::Site(opcode, generation)) => {
                    let site =
                        tracer.site(call, opcode, generation).map_err(|error| error.at(body[call].pos))?;
                    uses.sites.push((call, site));
                }
                Some(_) => {}
            }
        }
        Ok(uses)
    }
}

pub fn function_at(module: &Module, place: Place) -> Option<FuncId> {
    module.as_function(place.base.as_const().filter(|_| place.offset == 0)?)
}

/// The function whose address comes first in a variable or a constant: a literal's invoke function.
fn function_in(module: &Module, pointers: &PointerTracer, allocation: Value) -> Option<FuncId> {
    pointers
        .initial_members(allocation)
        .into_iter()
        .find_map(|member| function_at(module, pointers.place(member)))
}

impl<'a> Tracer<'a> {
    fn new(module: &'a Module, body: &'a Body, callees: &'a Callees) -> Self {
        let mut pointers = PointerTracer::new(module, body);
        // The address of every literal escapes, but OpenCL C gives no way to change one once it is filled.
        pointers.assume_no_other_writes(|pointers, variable| {
            function_in(module, pointers, variable.into()).is_some_and(|id| is_block_function(module, id))
        });
        Self { module, body, callees, pointers }
    }

    /// The values that two pointers may have together, where the same phis and selects choose both.
    fn pairs(&self, first: Value, second: Value) -> Vec<(Value, Value)> {
        let (body, mut pairs, mut seen) = (self.body, Vec::new(), FxHashSet::default());
        let choice = |value| {
            let Place { base, offset } = self.pointers.place(value);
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

    fn function(&self, pointer: Value) -> Option<FuncId> {
        self.module.as_function(self.pointers.only_source(pointer)?.as_const()?)
    }

    /// The arguments of the call of `wanted` that `value` is the result of.
    fn result_of(&self, value: Value, wanted: Callee) -> Option<&[Value]> {
        let call = self.pointers.only_source(value)?.as_inst()?;
        (self.callees.get(&self.body.callee(self.module, call)?) == Some(&wanted))
            .then(|| &self.body.operands(call)[1..])
    }

    fn called_function(&self, callee: Value) -> Option<FuncId> {
        match self.result_of(callee, Callee::InvokeOfBlock) {
            Some(&[block]) => self.function(*self.result_of(block, Callee::Bind)?.first()?),
            _ => self.function(callee),
        }
    }

    fn site(&self, call: Inst, opcode: Opcode, generation: Generation) -> Result<Site> {
        let Self { module, body, pointers, .. } = self;
        let arguments = sort_operands(module, body, &body.operands(call)[1..], opcode, generation)?;
        let untraceable = || {
            Error::unsupported("the block's function is not known where it is used, and SPIR-V must name it")
                .with_hint("pass the block itself, or a variable of this function that is set once")
        };
        let allocated = |pointer| pointers.allocated_type(pointers.only_source(pointer)?);
        let range_type = arguments.range.and_then(|range| {
            let candidates = [allocated(range), module.types.pointee(body.type_of(module, range))];
            candidates
                .into_iter()
                .flatten()
                .find(|&ty| module.types.as_struct(ty).is_some_and(|made| !made.is_opaque()))
        });
        let choices = match arguments.kernel {
            Some(kernel) => self.choices(kernel, arguments.block).ok_or_else(untraceable)?,
            None => {
                let (invoke, size, align) = self.bare_block(arguments.block).ok_or_else(untraceable)?;
                [Choice::new(invoke, Captures::Bare(Extent::new(size, align)?))].into()
            }
        };
        Ok(Site { choices, range_type })
    }

    /// Each function that `kernel` may be, with the literals that may come with it.
    fn choices(&self, kernel: Value, block: Value) -> Option<SmallVec<[Choice; 1]>> {
        let pointers = &self.pointers;
        let mut literals = BTreeMap::<FuncId, Vec<Place>>::new();
        for (kernel, block) in self.pairs(kernel, block) {
            for place in pointers.sources(kernel) {
                literals.entry(function_at(self.module, place)?).or_default().extend(pointers.sources(block));
            }
        }
        let is_merged = literals.len() > 1;
        // A merged call is split into instructions that each use one literal directly, so that must dominate the call.
        let is_in_reach = |literal: &Value| {
            literal.as_inst().is_none_or(|variable| {
                !is_merged || self.body.blocks[self.body.layout[0]].contains(&variable)
            })
        };
        let choice = |(function, mut places): (FuncId, Vec<Place>)| {
            places.dedup();
            let allocations: Vec<_> = places
                .iter()
                .filter_map(|place| Some((place.base, pointers.allocated_type(place.base)?)))
                .collect();
            let literal = match (&places[..], &allocations[..]) {
                ([Place { offset: 0, .. }], &[(literal, _)]) => Some(literal).filter(is_in_reach),
                _ => None,
            };
            Choice { literal, allocations, ..Choice::new(function, Captures::Literal(None)) }
        };
        (!literals.is_empty()).then(|| literals.into_iter().map(choice).collect())
    }

    /// The invoke function of a block that comes without a kernel, and its captures' size and alignment.
    fn bare_block(&self, block: Value) -> Option<(FuncId, u64, Align)> {
        let number = |value: Value| self.module.as_int(value.as_const()?);
        if let Some(&[invoke, size, align, context]) = self.result_of(block, Callee::Bind) {
            let is_empty = context.as_const().is_some_and(|context| self.module.is_null(context));
            let align = Align::new(number(align)?.max(1))?;
            return Some((self.function(invoke)?, if is_empty { 0 } else { number(size)? }, align));
        }
        let literal = self.pointers.only_source(block)?;
        let ty = self.pointers.allocated_type(literal)?;
        // The literal is packed, so only its members say how it is aligned.
        let align = self.module.types.parts(ty).map(|member| self.module.align_of(member)).max()?;
        Some((function_in(self.module, &self.pointers, literal)?, self.module.store_size_of(ty), align))
    }
}
