//! Checks the shape of blocks, phis against edges, and that definitions dominate their uses.

use std::cell::LazyCell;

use super::operations::Operation;
use crate::cfg::{Dominators, Predecessors};
use crate::{Block, Body, Error, Inst, Module, Op, Result, TiVec, Type, Value, ValueKind};

/// Checks one body after another, with the same buffers.
#[derive(Default)]
pub(super) struct BodyVerifier {
    in_layout: TiVec<Block, bool>,
    /// The block of each instruction that has been met.
    homes: TiVec<Inst, Option<Block>>,
    /// Few uses are left once those of a value from earlier in the block, or from the entry, are set aside.
    doubtful: Vec<Use>,
    phis: Vec<(Inst, Block)>,
    /// The last phi that listed each block.
    listed_by: TiVec<Block, Option<Inst>>,
    operand_types: Vec<Type>,
}

struct Use {
    value: Inst,
    user: Inst,
    /// Where the value must be available.
    block: Block,
    /// Whether the definition was met first, or the use is at the end of `block`.
    is_in_order: bool,
}

#[cold]
fn fault(body: &Body, inst: Inst, message: &str) -> Error {
    Error::invalid(message).at(body[inst].pos)
}

const UNDEFINED: &str = "a value is used where it may not have been defined";

fn refill<K, T: Clone>(table: &mut TiVec<K, T>, len: usize, value: T) {
    table.clear();
    table.resize(len, value);
}

impl BodyVerifier {
    /// `returns` is the function's result type.
    pub(super) fn verify(&mut self, module: &Module, returns: Type, body: &Body) -> Result<()> {
        let entry = *body.layout.first().ok_or_else(|| Error::invalid("the function has no blocks"))?;
        refill(&mut self.in_layout, body.blocks.len(), false);
        if body.layout.iter().any(|&block| std::mem::replace(&mut self.in_layout[block], true)) {
            return Err(Error::invalid("a block is defined twice"));
        }
        refill(&mut self.homes, body.inst_count(), None);
        body.params().for_each(|param| self.homes[param] = Some(entry));
        self.doubtful.clear();
        self.phis.clear();
        for &block in &body.layout {
            self.block(module, returns, body, block, entry)?;
        }
        if body.layout.iter().any(|&block| body.successors(block).any(|next| next == entry)) {
            return Err(Error::invalid("a branch leads to the function's first block"));
        }
        if self.doubtful.is_empty() && self.phis.is_empty() { Ok(()) } else { self.edges(body) }
    }

    fn block(
        &mut self,
        module: &Module,
        returns: Type,
        body: &Body,
        block: Block,
        entry: Block,
    ) -> Result<()> {
        let last = body.terminator(block).ok_or_else(|| Error::invalid("a block has no instructions"))?;
        let mut past_phis = false;
        for &inst in &body.blocks[block] {
            let (instruction, operands) = (&body[inst], body.operands(inst));
            let is_phi = matches!(instruction.op, Op::Phi);
            if instruction.op.is_terminator() != (inst == last) {
                return Err(fault(
                    body,
                    inst,
                    "a block must end in a branch or a return, and have only that one",
                ));
            }
            if is_phi {
                if past_phis {
                    return Err(fault(body, inst, "a phi is not at the top of its block"));
                }
                if block == entry {
                    return Err(fault(body, inst, "a phi is in the first block, where it can have no value"));
                }
                self.phis.push((inst, block));
            }
            past_phis = !is_phi;
            if self.operand_types.len() < operands.len() {
                self.operand_types.resize(operands.len(), Type::VOID);
            }
            let types = &mut self.operand_types[..operands.len()];
            for (ty, operand) in types.iter_mut().zip(operands) {
                *ty = match operand.kind() {
                    ValueKind::Inst(value) => {
                        let home = *self.homes.get(value).ok_or_else(|| fault(body, inst, UNDEFINED))?;
                        if home != Some(block) && home != Some(entry) && !is_phi {
                            self.doubtful.push(Use { value, user: inst, block, is_in_order: home.is_some() });
                        }
                        body[value].ty
                    }
                    ValueKind::Const(constant) => module.constant(constant).ty,
                    ValueKind::Block(target) if self.in_layout.get(target) == Some(&true) => Type::LABEL,
                    ValueKind::Block(_) => {
                        return Err(fault(
                            body,
                            inst,
                            "an instruction names a block that the function does not have",
                        ));
                    }
                };
            }
            if self.homes[inst].replace(block).is_some() {
                return Err(fault(body, inst, "an instruction is in the function twice"));
            }
            Operation { module, op: instruction.op, result: instruction.ty, operands, types }
                .verify(returns)
                .map_err(|error| error.at(instruction.pos))?;
        }
        Ok(())
    }

    /// Checks what depends on the paths between blocks.
    fn edges(&mut self, body: &Body) -> Result<()> {
        let predecessors = Predecessors::new(body);
        refill(&mut self.listed_by, body.blocks.len(), None);
        for &(phi, block) in &self.phis {
            let is_new = |&(_, from): &(_, Block)| self.listed_by[from].replace(phi) != Some(phi);
            let distinct = body.incoming(phi).filter(is_new).count();
            // A block's edges to one successor are next to each other.
            let mut sources = predecessors.of(block).chunk_by(|a, b| a == b);
            if sources.clone().count() != distinct
                || !sources.all(|edges| self.listed_by[edges[0]] == Some(phi))
            {
                return Err(fault(body, phi, "a phi's blocks are not the predecessors of its own block"));
            }
            let at_end = |(value, block): (Value, _)| {
                Some(Use { value: value.as_inst()?, user: phi, block, is_in_order: true })
            };
            self.doubtful.extend(body.incoming(phi).filter_map(at_end));
        }
        let dominators = LazyCell::new(|| Dominators::new(body, &predecessors));
        for &Use { value, user, block, is_in_order } in &self.doubtful {
            let is_defined = match self.homes[value] {
                None => false,
                // LLVM lets a debug record name a value that is defined later or elsewhere.
                Some(_) if body[user].op.is_debug() => true,
                Some(home) if home == block => is_in_order || !dominators.is_reachable(block),
                Some(home) => home == body.layout[0] || dominators.dominates(home, block),
            };
            if !is_defined {
                return Err(fault(body, user, UNDEFINED));
            }
        }
        Ok(())
    }
}
