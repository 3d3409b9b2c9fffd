//! Gives each cycle with several ways in one header, which sends control on to where it was going.
//!
//! ```text
//! entry: br %c, %left, %right          entry:    br %c, %to.left, %to.right
//! left:  br %right                     to.left:  br %dispatch
//! right: br %d, %left, %exit           to.right: br %dispatch
//!                                      dispatch: %target = phi [0, %to.left], [1, %to.right], [0, %back]
//!                                                switch hidden %target, %left [1, %right]
//!                                      left:     br %right
//!                                      right:    br %d, %back, %exit
//!                                      back:     br %dispatch
//! ```
//!
//! No code is copied, no edge is moved twice, and every block keeps its dominators. Natural loops and forward edges stay
//! as they are, so work-items that part within one round still meet again in it.
//!
//! What a moved edge gives to a phi goes through a variable. Phis in the header would each need an entry for every edge,
//! which is quadratic.

use llspv_grammar::Features;
use llspv_ir::analysis::{IrreducibleCycle, Loops};
use llspv_ir::{Block, Body, Builder, Inst, Module, Op, Pos, Result, Type, Value};
use rustc_hash::FxHashMap;

use crate::concerned::change_bodies;
use crate::legalise::structure;
use crate::{Changed, Invariants, Pass, Session};

pub const PASS: Pass =
    Pass { name: "irreducible-flow", needs: Invariants::LEGAL_BODIES, leaves: Invariants::NONE, run };

fn run(module: &mut Module, session: &mut Session) -> Result<Changed> {
    if session.profile.has(Features::IRREDUCIBLE_CONTROL_FLOW) {
        return Ok(Changed::No);
    }
    let is_irreducible = |_: &Module, body: &Body| !Loops::new(body).is_reducible();
    change_bodies(module, is_irreducible, |module, body| {
        make_reducible(module, body);
        Ok(())
    })
}

/// The new blocks on the way of the edges that are moved: from a block to its departure, the header, an arrival, and the
/// old target.
#[derive(Default)]
struct Detours {
    /// By the two ends of the edge.
    departures: FxHashMap<(Block, Block), Block>,
    /// By the target.
    arrivals: FxHashMap<Block, Block>,
}

fn make_reducible(module: &Module, body: &mut Body) {
    let (cycles, old_blocks) = (Loops::new(body).irreducible_cycles(), body.layout.clone());
    let mut detours = Detours::default();
    let mut b = Builder::at_end(module, body, old_blocks[0]);
    for cycle in &cycles {
        detours.add_header(&mut b, cycle);
    }
    for block in old_blocks {
        detours.redirect_branch(b.body, block);
        if let Some(&arrival) = detours.arrivals.get(&block) {
            for phi in b.body.phis(block).collect::<Vec<_>>() {
                detours.carry_values(&mut b, phi, block, arrival);
            }
        }
    }
    drop(b);
    structure::run(body);
}

impl Detours {
    fn add_header(&mut self, b: &mut Builder, cycle: &IrreducibleCycle) {
        let header = b.body.add_block();
        b.body.set_name(header, b"dispatch");
        let (mut incoming, mut cases, mut numbers) = (Vec::new(), Vec::new(), FxHashMap::default());
        for &(from, to) in cycle.entering.iter().chain(&cycle.retreating) {
            b.pos = b.body.terminator(from).map_or(Pos::UNKNOWN, |branch| b.body[branch].pos);
            let number = *numbers.entry(to).or_insert_with(|| {
                let (number, arrival) = (b.i32(cases.len() as u32 / 2), block_that_jumps(b, to));
                self.arrivals.insert(to, arrival);
                cases.extend([number, arrival.into()]);
                number
            });
            self.departures.entry((from, to)).or_insert_with(|| {
                let departure = block_that_jumps(b, header);
                incoming.push((number, departure));
                departure
            });
        }
        b.start_block(header);
        // A driver that knew the target of an edge would thread the jump, and so restore the second way in.
        let target = b.phi(Type::I32, &incoming).into();
        // The first case becomes the default.
        cases[0] = b.hide_from_optimiser(target);
        b.push(Op::Switch, Type::VOID, &cases);
    }

    fn redirect_branch(&self, body: &mut Body, from: Block) {
        let Some(branch) = body.terminator(from) else { return };
        for operand in body.operands_mut(branch) {
            if let Some(&departure) = operand.as_block().and_then(|to| self.departures.get(&(from, to))) {
                *operand = departure.into();
            }
        }
    }

    /// Gives `phi`, which is in `block`, one entry for all the edges that now come by way of `arrival`.
    fn carry_values(&self, b: &mut Builder, phi: Inst, block: Block, arrival: Block) {
        let (ty, mut operands) = (b.body[phi].ty, Vec::<Value>::new());
        let align = b.module.align_of(ty);
        b.pos = b.body[phi].pos;
        let variable = b.local(ty, align);
        for (value, from) in b.body.incoming(phi).collect::<Vec<_>>() {
            match self.departures.get(&(from, block)) {
                Some(&departure) => before_jump(b, departure, |b| b.store(variable, value, align)),
                None => operands.extend([value, from.into()]),
            }
        }
        operands.extend([before_jump(b, arrival, |b| b.load(ty, variable, align)), arrival.into()]);
        b.body.set_operands(phi, &operands);
    }
}

fn block_that_jumps(b: &mut Builder, target: Block) -> Block {
    let block = b.body.add_block();
    b.start_block(block);
    b.jump(target);
    block
}

fn before_jump<T>(b: &mut Builder, block: Block, build: impl FnOnce(&mut Builder) -> T) -> T {
    let jump = b.body.blocks[block].pop();
    let mut inner = Builder::at_end(b.module, b.body, block);
    inner.pos = b.pos;
    let built = build(&mut inner);
    inner.body.blocks[block].extend(jump);
    built
}
