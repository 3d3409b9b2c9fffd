//! Splits switches and phis that have more entries than one SPIR-V instruction holds.
//!
//! ```text
//! switch %x, %default [0 … 19999]     switch %x, %next [0 … 16382]
//!                                     next:
//!                                     switch %x, %default [16383 … 19999]
//! ```
//!
//! A long phi becomes a phi of phis: each run of its predecessors branches to a new block, which has a phi for that
//! run.

use llspv_ir::{Block, Body, Builder, Inst, Op, Operands, Result, Type, Value};
use rustc_hash::FxHashMap;

use super::context::Context;
use super::structure;

/// The validator lets a switch have 16,383 cases, and those fit in 65,535 words even at 64 bits.
const ENTRIES: usize = 16_383;

pub fn is_long(operands: &[Value]) -> bool {
    operands.len() > 2 * ENTRIES + 2
}

pub fn run(cx: Context, body: &mut Body) -> Result<()> {
    for block in body.layout.clone() {
        if let Some(end) = body.terminator(block).filter(|&end| is_long(body.operands(end))) {
            chain_switch(&mut builder_for(cx, body, block, end), end);
        }
    }
    for block in body.layout.clone() {
        loop {
            let Some(phi) = body.phis(block).next().filter(|&phi| is_long(body.operands(phi))) else { break };
            funnel_edges(&mut builder_for(cx, body, block, phi), phi);
        }
    }
    structure::run(body);
    Ok(())
}

fn builder_for<'a>(cx: Context<'a>, body: &'a mut Body, block: Block, inst: Inst) -> Builder<'a> {
    let place = (body[inst].pos, body[inst].location);
    let mut b = Builder::at_end(cx.module, body, block);
    (b.pos, b.location) = place;
    b
}

/// Makes a chain of switches, each the default of the one before.
fn chain_switch(b: &mut Builder, switch: Inst) {
    let (first, operands) = (b.block(), b.operands(switch));
    b.body.blocks[first].pop();
    let mut links = Vec::new();
    let mut runs = operands[2..].chunks(2 * ENTRIES).peekable();
    while let Some(cases) = runs.next() {
        let next = runs.peek().map(|_| b.body.add_block());
        let default = next.map_or(operands[1], Value::from);
        b.push(Op::Switch, Type::VOID, &[&[operands[0], default], cases].concat());
        links.push(b.block());
        next.into_iter().for_each(|next| b.start_block(next));
    }
    let mut edges: Vec<(Block, Block)> =
        links.iter().flat_map(|&link| b.body.successors(link).map(move |to| (to, link))).collect();
    edges.sort_unstable();
    edges.dedup();
    for into_one in edges.chunk_by(|a, b| a.0 == b.0) {
        for phi in b.body.phis(into_one[0].0).collect::<Vec<_>>() {
            let mut entries = Operands::new();
            for (value, from) in b.body.incoming(phi) {
                if from == first {
                    entries.extend(into_one.iter().flat_map(|&(_, link)| [value, link.into()]));
                } else {
                    entries.extend([value, from.into()]);
                }
            }
            b.body.set_operands(phi, &entries);
        }
    }
}

/// Leads each run of predecessors through a new block, with phis of its own.
fn funnel_edges(b: &mut Builder, first_phi: Inst) {
    let target = b.block();
    let predecessors: Vec<Block> = b.body.incoming(first_phi).map(|(_, from)| from).collect();
    let values_of = |phi| (phi, b.body.incoming(phi).map(|(value, from)| (from, value)).collect());
    let phis: Vec<(Inst, FxHashMap<Block, Value>)> = b.body.phis(target).map(values_of).collect();
    let mut entries = vec![Operands::new(); phis.len()];
    for run in predecessors.chunks(ENTRIES) {
        let funnel = b.body.add_block();
        b.start_block(funnel);
        for ((phi, values), entries) in phis.iter().zip(&mut entries) {
            let incoming: Vec<_> = run.iter().filter_map(|from| Some((*values.get(from)?, *from))).collect();
            entries.extend([b.phi(b.body[*phi].ty, &incoming).into(), funnel.into()]);
        }
        b.jump(target);
        for &from in run {
            let Some(end) = b.body.terminator(from) else { continue };
            let edges = b.body.operands_mut(end).iter_mut().filter(|operand| **operand == target.into());
            edges.for_each(|operand| *operand = funnel.into());
        }
    }
    for ((phi, _), entries) in phis.iter().zip(&entries) {
        b.body.set_operands(*phi, entries);
    }
}
