//! Checks the shape of blocks, phis against edges, and that definitions dominate their uses.

use crate::cfg::{Dominators, Predecessors};
use crate::{Block, Body, Error, Inst, Op, Result, TiVec, ValueKind};

/// Each instruction's block, and its place in the order of the body.
type Places = TiVec<Inst, Option<(Block, u32)>>;

pub(super) fn verify(body: &Body) -> Result<()> {
    let entry = *body.layout.first().ok_or_else(|| Error::invalid("the function has no blocks"))?;
    let places = place_instructions(body, entry)?;
    let predecessors = Predecessors::new(body);
    if !predecessors.of(entry).is_empty() {
        return Err(Error::invalid("a branch leads to the function's first block"));
    }
    let dominators = (body.layout.len() > 1).then(|| Dominators::new(body, &predecessors));
    let dominates = |a, b| dominators.as_ref().is_none_or(|tree| tree.dominates(a, b));
    let is_reachable = |block| dominators.as_ref().is_none_or(|tree| tree.is_reachable(block));
    let place_of = |inst: Inst| places.get(inst).copied().flatten();
    let mut edges = PhiEdges::default();
    for &block in &body.layout {
        for &inst in &body.blocks[block] {
            let fault = |message| Err(Error::invalid(message).at(body[inst].pos));
            let is_defined = if body[inst].op == Op::Phi {
                if !edges.are_listed(body, inst, predecessors.of(block)) {
                    return fault("a phi's blocks are not the predecessors of its own block");
                }
                let mut sources =
                    body.incoming(inst).filter_map(|(value, from)| Some((value.as_inst()?, from)));
                sources.all(|(value, from)| place_of(value).is_some_and(|(home, _)| dominates(home, from)))
            } else {
                let here = places[inst].map_or(0, |(_, order)| order);
                let mut values = body.operands(inst).iter().filter_map(|operand| operand.as_inst());
                values.all(|value| match place_of(value) {
                    Some((home, order)) if home == block => order < here || !is_reachable(block),
                    Some((home, _)) => dominates(home, block),
                    None => false,
                })
            };
            // LLVM lets a debug record name a value that is defined later or elsewhere.
            let mut values = body.operands(inst).iter().filter_map(|operand| operand.as_inst());
            if !(is_defined || body[inst].op.is_debug() && values.all(|value| place_of(value).is_some())) {
                return fault("a value is used where it may not have been defined");
            }
        }
    }
    Ok(())
}

fn place_instructions(body: &Body, entry: Block) -> Result<Places> {
    let mut in_layout: TiVec<Block, bool> = vec![false; body.blocks.len()].into();
    for &block in &body.layout {
        if std::mem::replace(&mut in_layout[block], true) {
            return Err(Error::invalid("a block is defined twice"));
        }
    }
    let mut places: Places = vec![None; body.inst_count()].into();
    for param in body.params() {
        places[param] = Some((entry, 0));
    }
    let mut order = 0;
    for &block in &body.layout {
        let last = body.terminator(block).ok_or_else(|| Error::invalid("a block has no instructions"))?;
        let mut past_phis = false;
        for &inst in &body.blocks[block] {
            let op = body[inst].op;
            order += 1;
            let names_no_block = || {
                let is_missing = |target| !in_layout.get(target).is_some_and(|&found| found);
                body.operands(inst)
                    .iter()
                    .any(|operand| matches!(operand.kind(), ValueKind::Block(to) if is_missing(to)))
            };
            let fault = if places[inst].replace((block, order)).is_some() {
                "an instruction is in the function twice"
            } else if op.is_terminator() != (inst == last) {
                "a block must end in a branch or a return, and have only that one"
            } else if op == Op::Phi && past_phis {
                "a phi is not at the top of its block"
            } else if (op == Op::Phi || inst == last) && names_no_block() {
                "an instruction names a block that the function does not have"
            } else {
                past_phis = op != Op::Phi;
                continue;
            };
            return Err(Error::invalid(fault).at(body[inst].pos));
        }
    }
    Ok(places)
}

/// Scratch space for comparing a phi's blocks with its block's predecessors.
#[derive(Default)]
struct PhiEdges {
    /// The last phi that listed each block.
    listed_by: TiVec<Block, Option<Inst>>,
}

impl PhiEdges {
    /// Whether both have the same blocks, however often each.
    fn are_listed(&mut self, body: &Body, phi: Inst, predecessors: &[Block]) -> bool {
        self.listed_by.resize(body.blocks.len(), None);
        let distinct =
            body.incoming(phi).filter(|&(_, from)| self.listed_by[from].replace(phi) != Some(phi)).count();
        // A block's edges to one successor are next to each other.
        let mut sources = predecessors.chunk_by(|a, b| a == b);
        sources.clone().count() == distinct && sources.all(|edges| self.listed_by[edges[0]] == Some(phi))
    }
}
