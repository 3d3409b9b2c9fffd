//! Checks the shape of blocks, phis against edges, and that definitions dominate their uses.

use std::cell::LazyCell;

use super::operations::{Operation, is_sound_common};
use crate::cfg::{Dominators, Predecessors};
use crate::{Block, Body, Error, Inst, Instruction, Module, Op, Result, TiVec, Type, Value, ValueKind};

/// Checks one body after another, with the same buffers.
#[derive(Default)]
pub(super) struct BodyVerifier {
    in_layout: TiVec<Block, bool>,
    /// The block and the type of each instruction that has been met.
    homes: Vec<Option<(Block, Type)>>,
    /// Few uses are left once those of a value from earlier in the block, or from the entry, are set aside.
    doubtful: Vec<Use>,
    phis: Vec<(Inst, Block)>,
    /// The last phi that listed each block.
    listed_by: TiVec<Block, Option<Inst>>,
    operand_types: Vec<Type>,
}

/// The block being checked.
#[derive(Clone, Copy)]
struct Place<'a> {
    module: &'a Module,
    body: &'a Body,
    /// The function's result type.
    returns: Type,
    block: Block,
    entry: Block,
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

const UNENDED: &str = "a block must end in a branch or a return, and have only that one";
const UNDEFINED: &str = "a value is used where it may not have been defined";

fn refill<T: Clone>(table: &mut Vec<T>, len: usize, value: T) {
    table.clear();
    table.resize(len, value);
}

impl BodyVerifier {
    /// `returns` is the function's result type.
    pub(super) fn verify(&mut self, module: &Module, returns: Type, body: &Body) -> Result<()> {
        let entry = *body.layout.first().ok_or_else(|| Error::invalid("the function has no blocks"))?;
        refill(&mut self.in_layout.raw, body.blocks.len(), false);
        if body.layout.iter().any(|&block| std::mem::replace(&mut self.in_layout[block], true)) {
            return Err(Error::invalid("a block is defined twice"));
        }
        refill(&mut self.homes, body.inst_count(), None);
        body.params().for_each(|param| self.homes[param.index()] = Some((entry, body[param].ty)));
        self.doubtful.clear();
        self.phis.clear();
        for &block in &body.layout {
            self.block(module, body, returns, block)?;
        }
        if self.doubtful.is_empty() && self.phis.is_empty() { Ok(()) } else { self.edges(body) }
    }

    #[inline(never)]
    fn block(&mut self, module: &Module, body: &Body, returns: Type, block: Block) -> Result<()> {
        let place = Place { module, body, returns, block, entry: body.layout[0] };
        let insts = &body.blocks[block][..];
        let last = *insts.last().ok_or_else(|| Error::invalid("a block has no instructions"))?;
        let (phis, others) = insts.split_at(body.phis(block).count());
        phis.iter().try_for_each(|&phi| self.phi(phi, place))?;
        for &inst in others {
            let instruction @ &Instruction { op, ty, .. } = &body[inst];
            let operands = body.operands_of(instruction);
            let is_sound = match *operands {
                [] => is_sound_common(module, op, ty, operands, &[]),
                [a] => is_sound_common(module, op, ty, operands, &[self.used(a, inst, place)?]),
                [a, b] => {
                    let types = [self.used(a, inst, place)?, self.used(b, inst, place)?];
                    is_sound_common(module, op, ty, operands, &types)
                }
                [a, b, c] => {
                    let types =
                        [self.used(a, inst, place)?, self.used(b, inst, place)?, self.used(c, inst, place)?];
                    is_sound_common(module, op, ty, operands, &types)
                }
                _ => {
                    self.operand_types.clear();
                    for &operand in operands {
                        let ty = self.used(operand, inst, place)?;
                        self.operand_types.push(ty);
                    }
                    is_sound_common(module, op, ty, operands, &self.operand_types)
                }
            };
            if !is_sound {
                self.uncommon(module, body, returns, inst, inst == last)?;
            }
            self.define(inst, ty, place)?;
        }
        if body[last].op.is_terminator() { Ok(()) } else { Err(fault(body, last, UNENDED)) }
    }

    fn phi(&mut self, phi: Inst, place: Place) -> Result<()> {
        let Place { module, body, returns, block, entry } = place;
        if block == entry {
            return Err(fault(body, phi, "a phi is in the first block, where it can have no value"));
        }
        self.phis.push((phi, block));
        for &operand in body.operands(phi).iter().filter(|&&operand| body.source(operand).is_none()) {
            self.used(operand, phi, place)?;
        }
        self.operation(module, body, returns, phi)?;
        self.define(phi, body[phi].ty, place)
    }

    /// Checks an instruction that follows the phis, and that the common rules have not passed.
    #[inline(never)]
    fn uncommon(
        &mut self,
        module: &Module,
        body: &Body,
        returns: Type,
        inst: Inst,
        is_last: bool,
    ) -> Result<()> {
        let op = body[inst].op;
        if op.is_terminator() != is_last {
            return Err(fault(body, inst, UNENDED));
        }
        if matches!(op, Op::Phi) {
            return Err(fault(body, inst, "a phi is not at the top of its block"));
        }
        self.operation(module, body, returns, inst)?;
        if is_last && body.operands(inst).contains(&body.layout[0].into()) {
            return Err(Error::invalid("a branch leads to the function's first block"));
        }
        Ok(())
    }

    #[inline(always)]
    fn operation(&mut self, module: &Module, body: &Body, returns: Type, inst: Inst) -> Result<()> {
        let (instruction, operands) = (&body[inst], body.operands(inst));
        self.operand_types.clear();
        self.operand_types.extend(operands.iter().map(|&operand| body.type_of(module, operand)));
        Operation { module, op: instruction.op, result: instruction.ty, operands, types: &self.operand_types }
            .verify_uncommon(returns)
            .map_err(|error| error.at(instruction.pos))
    }

    #[inline(always)]
    fn define(&mut self, inst: Inst, ty: Type, place: Place) -> Result<()> {
        match self.homes[inst.index()].replace((place.block, ty)) {
            None => Ok(()),
            Some(_) => Err(fault(place.body, inst, "an instruction is in the function twice")),
        }
    }

    /// The type of an operand, whose use is noted if it is doubtful.
    #[inline(always)]
    fn used(&mut self, operand: Value, user: Inst, place: Place) -> Result<Type> {
        let Place { module, body, block, entry, .. } = place;
        if let Some(&Some((home, ty))) = operand.entry_in(&self.homes)
            && (home == block || home == entry)
        {
            return Ok(ty);
        }
        match operand.kind() {
            ValueKind::Const(constant) => Ok(module.constant(constant).ty),
            ValueKind::Inst(value) if let Some(home) = self.homes.get(value.index()) => {
                self.doubtful.push(Use { value, user, block, is_in_order: home.is_some() });
                Ok(body[value].ty)
            }
            ValueKind::Inst(_) => Err(fault(body, user, UNDEFINED)),
            ValueKind::Block(target) if self.in_layout.get(target) == Some(&true) => Ok(Type::LABEL),
            ValueKind::Block(_) => {
                Err(fault(body, user, "an instruction names a block that the function does not have"))
            }
        }
    }

    /// Checks what depends on the paths between blocks.
    fn edges(&mut self, body: &Body) -> Result<()> {
        let predecessors = Predecessors::new(body);
        refill(&mut self.listed_by.raw, body.blocks.len(), None);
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
            let is_defined = match self.homes[value.index()].map(|(home, _)| home) {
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
