//! Gives a function the shape that SPIR-V requires: every block is reachable and comes after its dominators, the
//! two targets of a conditional branch differ, and a phi names each predecessor once.
//!
//! ```text
//! entry:   br %c, %first, %first     entry:   br %first
//! second:  ret                       first:   br %second
//! dead:    br %second                second:  ret
//! first:   br %second
//! ```

use llspv_ir::{Block, Body, Inst, Op, Operands, Result, TiVec, cfg};

use super::context::Context;

pub fn is_legal(body: &Body) -> bool {
    let faults = find_faults(body);
    !faults.out_of_order && !faults.repeated_edges
}

pub fn lower(_: Context, body: &mut Body) -> Result<()> {
    run(body);
    Ok(())
}

pub fn run(body: &mut Body) {
    let faults = find_faults(body);
    if faults.out_of_order {
        reorder(body);
    }
    if faults.out_of_order || faults.repeated_edges {
        merge_branch_arms(body);
        prune_phis(body);
    }
}

#[derive(Default)]
struct Faults {
    out_of_order: bool,
    repeated_edges: bool,
}

/// If each block has a predecessor before it, some path from the entry reaches it going only forwards, and
/// its dominators are on that path.
fn find_faults(body: &Body) -> Faults {
    let mut faults = Faults::default();
    if body.layout.len() == 1 {
        return faults;
    }
    let mut reached_from: TiVec<Block, Option<Block>> = vec![None; body.blocks.len()].into();
    let mut targets_twice = Vec::new();
    for (position, &block) in body.layout.iter().enumerate() {
        faults.out_of_order |= position > 0 && reached_from[block].is_none();
        for next in body.successors(block) {
            if reached_from[next].replace(block) == Some(block) {
                faults.repeated_edges |= body.terminator(block).is_some_and(|end| body[end].op == Op::Branch);
                targets_twice.push(next);
            }
        }
    }
    targets_twice.sort_unstable();
    targets_twice.dedup();
    let mut seen_by: TiVec<Block, Option<Inst>> = TiVec::new();
    for phi in targets_twice.into_iter().filter_map(|block| body.phis(block).next()) {
        seen_by.resize(body.blocks.len(), None);
        faults.repeated_edges |= body.incoming(phi).any(|(_, from)| seen_by[from].replace(phi) == Some(phi));
    }
    faults
}

fn reorder(body: &mut Body) {
    body.layout = cfg::reverse_postorder(body);
    let mut defined: TiVec<Inst, bool> = vec![false; body.inst_count()].into();
    body.params().chain(body.insts()).for_each(|inst| defined[inst] = true);
    let is_lost = |&inst: &Inst| {
        let mut values = body.operands(inst).iter().filter_map(|operand| operand.as_inst());
        body[inst].op.is_debug() && values.any(|value| !defined[value])
    };
    for inst in body.insts().filter(is_lost).collect::<Vec<_>>() {
        body.forget_debug_values(inst);
    }
}

fn merge_branch_arms(body: &mut Body) {
    let ends: Vec<Inst> = body.layout.iter().filter_map(|&block| body.terminator(block)).collect();
    for end in ends {
        if let (Op::Branch, &[_, first, second]) = (body[end].op, body.operands(end))
            && first == second
        {
            body.set_op(end, Op::Jump);
            body.set_operands(end, &[first]);
        }
    }
}

/// Drops the entries of phis that name an unreachable block, or a block for the second time.
fn prune_phis(body: &mut Body) {
    let mut in_layout: TiVec<Block, bool> = vec![false; body.blocks.len()].into();
    body.layout.iter().for_each(|&block| in_layout[block] = true);
    let mut seen_by: TiVec<Block, Option<Inst>> = vec![None; body.blocks.len()].into();
    for phi in body.layout.iter().flat_map(|&block| body.phis(block)).collect::<Vec<_>>() {
        let stays = |&(_, from): &(_, Block)| in_layout[from] && seen_by[from].replace(phi) != Some(phi);
        let entries: Operands =
            body.incoming(phi).filter(stays).flat_map(|(value, from)| [value, from.into()]).collect();
        body.set_operands(phi, &entries);
    }
}
