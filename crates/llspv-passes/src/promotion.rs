//! Turns each variable that is only loaded and stored into values, if the user asks.
//!
//! ```text
//! %x = alloca i32
//! store %x, 1; br %c, %then, %join          br %c, %then, %join
//! then: store %x, 2; br %join               then: br %join
//! join: %v = load %x                        join: %v = phi [1, %entry], [2, %then]
//! ```
//!
//! A variable that debug information describes stays, and so does one that holds a handle, which no phi may choose.

use llspv_ir::cfg::Predecessors;
use llspv_ir::{Block, Body, Flags, Inst, Module, Op, Result, Type, Value};
use rustc_hash::FxHashMap;

use crate::legalise::structure;
use crate::{Changed, Invariants, Pass, Session};

pub const PASS: Pass = Pass { name: "promotion", needs: Invariants::NONE, leaves: Invariants::NONE, run };

fn run(module: &mut Module, session: &mut Session) -> Result<Changed> {
    if !session.options.promote_variables {
        return Ok(Changed::No);
    }
    module.for_each_body(|module, _, body| {
        structure::run(body);
        Promoter::new(module, body).run(body);
        Ok(())
    })?;
    Ok(Changed::Yes)
}

/// The variables that can go, each with the type that it holds.
pub(crate) fn promotable(module: &Module, body: &Body) -> FxHashMap<Inst, Type> {
    let held = |inst: Inst| match body[inst].op {
        Op::Alloca { ty, .. } if body.operands(inst).is_empty() && body.decorations(inst).is_empty() => {
            (!ty.is_handle()).then_some((inst, ty))
        }
        _ => None,
    };
    let mut variables: FxHashMap<Inst, Type> = body.insts().filter_map(held).collect();
    for inst in body.insts() {
        let (operands, is_volatile) = (body.operands(inst), body[inst].flags.contains(Flags::VOLATILE));
        for (index, variable) in
            operands.iter().enumerate().filter_map(|(index, it)| Some((index, it.as_inst()?)))
        {
            let Some(&ty) = variables.get(&variable) else { continue };
            let is_plain = match body[inst].op {
                Op::Load(_) => body[inst].ty == ty,
                Op::Store(_) => index == 0 && body.type_of(module, operands[1]) == ty,
                op => op.is_lifetime_marker(),
            };
            if !is_plain || is_volatile {
                variables.remove(&variable);
            }
        }
    }
    variables
}

struct Promoter<'a> {
    module: &'a Module,
    variables: FxHashMap<Inst, Type>,
    predecessors: Predecessors,
    last_stored: FxHashMap<(Inst, Block), Value>,
    at_start: FxHashMap<(Inst, Block), Value>,
    /// Each with its variable and its block.
    phis: Vec<(Inst, Inst, Block)>,
    replacements: FxHashMap<Inst, Value>,
}

impl<'a> Promoter<'a> {
    fn new(module: &'a Module, body: &Body) -> Self {
        let (variables, predecessors) = (promotable(module, body), Predecessors::new(body));
        let (last_stored, at_start, phis, replacements) = Default::default();
        Self { module, variables, predecessors, last_stored, at_start, phis, replacements }
    }

    fn run(mut self, body: &mut Body) {
        for (load, variable, block) in self.remove_accesses(body) {
            let value = self.value_at_start(body, variable, block);
            self.replacements.insert(load, value);
        }
        // Filling a phi may make more.
        let mut filled = 0;
        while let Some(&(phi, variable, block)) = self.phis.get(filled) {
            let mut sources = self.predecessors.of(block).to_vec();
            sources.dedup();
            let mut operands = Vec::new();
            for from in sources {
                let stored = self.last_stored.get(&(variable, from)).copied();
                operands.extend([
                    stored.unwrap_or_else(|| self.value_at_start(body, variable, from)),
                    from.into(),
                ]);
            }
            body.set_operands(phi, &operands);
            filled += 1;
        }
        self.place_phis(body);
        for inst in body.insts().collect::<Vec<_>>() {
            body.operands_mut(inst).iter_mut().for_each(|operand| *operand = self.resolved(*operand));
        }
    }

    /// Gives the loads that come before any store in their blocks.
    fn remove_accesses(&mut self, body: &mut Body) -> Vec<(Inst, Inst, Block)> {
        let mut exposed = Vec::new();
        for block in body.layout.clone() {
            let mut insts = std::mem::take(&mut body.blocks[block]);
            insts.retain(|&inst| {
                let pointer = body.operands(inst).first().and_then(|it| it.as_inst());
                let Some(variable) = pointer.filter(|it| self.variables.contains_key(it)) else {
                    return !self.variables.contains_key(&inst);
                };
                match (body[inst].op, self.last_stored.get(&(variable, block))) {
                    (Op::Store(_), _) => {
                        _ = self.last_stored.insert((variable, block), body.operands(inst)[1])
                    }
                    (Op::Load(_), Some(&stored)) => _ = self.replacements.insert(inst, stored),
                    (Op::Load(_), None) => exposed.push((inst, variable, block)),
                    _ => {}
                }
                false
            });
            body.blocks[block] = insts;
        }
        exposed
    }

    fn value_at_start(&mut self, body: &mut Body, variable: Inst, mut block: Block) -> Value {
        let (ty, mut passed) = (self.variables[&variable], Vec::new());
        let value = loop {
            if let Some(&known) = self.at_start.get(&(variable, block)) {
                break known;
            }
            passed.push(block);
            match *self.predecessors.of(block) {
                [] => break self.module.undef(ty).into(),
                [only] if let Some(&stored) = self.last_stored.get(&(variable, only)) => break stored,
                [only] => block = only,
                _ => {
                    let phi = body.add_inst(Op::Phi, ty, &[]);
                    self.phis.push((phi, variable, block));
                    break phi.into();
                }
            }
        };
        self.at_start.extend(passed.into_iter().map(|block| ((variable, block), value)));
        value
    }

    /// Follows replacements to the end, and shortens the way for the next time.
    fn resolved(&mut self, start: Value) -> Value {
        let next = |value: &Value| self.replacements.get(&value.as_inst()?).copied();
        let way: Vec<Value> = std::iter::successors(Some(start), next).collect();
        let (&end, passed) = way.split_last().expect("it has the start");
        self.replacements.extend(passed.iter().filter_map(|it| Some((it.as_inst()?, end))));
        end
    }

    /// Leaves out each phi that can give only one value.
    fn place_phis(&mut self, body: &mut Body) {
        let (mut phis, mut count) = (std::mem::take(&mut self.phis), usize::MAX);
        while std::mem::replace(&mut count, phis.len()) != phis.len() {
            phis.retain(|&(phi, ..)| {
                let mut values: Vec<Value> =
                    body.incoming(phi).map(|(value, _)| self.resolved(value)).collect();
                values.retain(|&value| value != phi.into());
                values.dedup();
                let &[only] = &values[..] else { return true };
                self.replacements.insert(phi, only);
                false
            });
        }
        phis.sort_by_key(|&(_, _, block)| block);
        for group in phis.chunk_by(|a, b| a.2 == b.2) {
            body.blocks[group[0].2].splice(..0, group.iter().map(|&(phi, ..)| phi));
        }
    }
}
