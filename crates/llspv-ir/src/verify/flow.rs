//! Checks the shape of blocks, phis against edges, and that definitions dominate their uses.

use std::cell::LazyCell;

use super::operations::Operation;
use crate::cfg::{Dominators, Predecessors};
use crate::{Block, Body, Error, Inst, Module, Op, Result, TiVec, Type, Value, ValueKind};

/// Checks one body after another, with the same buffers.
#[derive(Default)]
pub(super) struct BodyVerifier {
    in_layout: TiVec<Block, bool>,
    /// The block and the type of each instruction that has been met.
    homes: TiVec<Inst, Option<(Block, Type)>>,
    /// Few uses are left once those of a value from earlier in the block, or from the entry, are set aside.
    doubtful: Vec<Use>,
    phis: Vec<(Inst, Block)>,
    /// The last phi that listed each block.
    listed_by: TiVec<Block, Option<Inst>>,
    operand_types: Vec<Type>,
}

/// The instruction being checked, and where it is.
#[derive(Clone, Copy)]
struct User<'a> {
    module: &'a Module,
    body: &'a Body,
    inst: Inst,
    block: Block,
    entry: Block,
    is_phi: bool,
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
        body.params().for_each(|param| self.homes[param] = Some((entry, body[param].ty)));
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
        let insts = &body.blocks[block][..];
        let last = *insts.last().ok_or_else(|| Error::invalid("a block has no instructions"))?;
        let phi_count = body.phis(block).count();
        if phi_count > 0 && block == entry {
            return Err(fault(body, insts[0], "a phi is in the first block, where it can have no value"));
        }
        self.phis.extend(insts[..phi_count].iter().map(|&phi| (phi, block)));
        for (place, &inst) in insts.iter().enumerate() {
            let (instruction, operands) = (&body[inst], body.operands(inst));
            let is_phi = matches!(instruction.op, Op::Phi);
            if instruction.op.is_terminator() != (inst == last) {
                return Err(fault(
                    body,
                    inst,
                    "a block must end in a branch or a return, and have only that one",
                ));
            }
            if is_phi && place >= phi_count {
                return Err(fault(body, inst, "a phi is not at the top of its block"));
            }
            let user = User { module, body, inst, block, entry, is_phi };
            let operation =
                Operation { module, op: instruction.op, result: instruction.ty, operands, types: &[] };
            // With a known number of operands, each rule shrinks to a few comparisons.
            let verdict = match *operands {
                [only] => Operation { types: &[self.type_of(only, user)?], ..operation }.verify(returns),
                [first, second] => {
                    let types = &[self.type_of(first, user)?, self.type_of(second, user)?];
                    Operation { types, ..operation }.verify(returns)
                }
                _ => {
                    self.operand_types.clear();
                    for &operand in operands {
                        let ty = self.type_of(operand, user)?;
                        self.operand_types.push(ty);
                    }
                    Operation { types: &self.operand_types, ..operation }.verify(returns)
                }
            };
            verdict.map_err(|error| error.at(instruction.pos))?;
            if self.homes[inst].replace((block, instruction.ty)).is_some() {
                return Err(fault(body, inst, "an instruction is in the function twice"));
            }
        }
        Ok(())
    }

    /// The type of an operand, whose use is noted if it is doubtful.
    #[inline(always)]
    fn type_of(&mut self, operand: Value, user: User) -> Result<Type> {
        let User { module, body, inst, block, entry, is_phi } = user;
        match operand.kind() {
            ValueKind::Inst(value) => match self.homes.get(value) {
                Some(&Some((home, ty))) if home == block || home == entry => Ok(ty),
                Some(home) => {
                    if !is_phi {
                        self.doubtful.push(Use { value, user: inst, block, is_in_order: home.is_some() });
                    }
                    Ok(body[value].ty)
                }
                None => Err(fault(body, inst, UNDEFINED)),
            },
            ValueKind::Const(constant) => Ok(module.constant(constant).ty),
            ValueKind::Block(target) if self.in_layout.get(target) == Some(&true) => Ok(Type::LABEL),
            ValueKind::Block(_) => {
                Err(fault(body, inst, "an instruction names a block that the function does not have"))
            }
        }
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
            let is_defined = match self.homes[value].map(|(home, _)| home) {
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
