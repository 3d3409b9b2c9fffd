//! Keeps PoCL from assuming that all work-items take the same branches on their way to a barrier.
//!
//! They need not. From `if (id == 0 && !last) …; if (last) barrier()`, an optimiser, even PoCL's own, makes a first branch that
//! leads past the second. PoCL's usual method then runs the first body outside its loop over the work-items. Its other
//! method is right, and it takes that for a kernel that has a loop with a barrier and two exits. So each kernel that may skip
//! a barrier gets such a loop, which never runs.
//!
//! ```text
//! define kernel @k() {            define kernel @k() {
//!                                   while hidden(false) { barrier; if hidden(false) break }
//!   …                               …
//! ```
//!
//! PoCL also puts barriers of its own around a loop. If a kernel's first branch may skip one, it crashes on a variable that
//! is set on some paths only. Lowering enqueue for the layer adds such branches and variables, so a kernel that has it starts
//! with a barrier, which keeps its variables apart from that branch.

use llspv_grammar::{MemorySemantics, Opcode, Scope, Workarounds};
use llspv_ir::analysis::CallGraph;
use llspv_ir::cfg::{Dominators, Predecessors};
use llspv_ir::{Body, Builder, Inst, IntPredicate, Kinds, Module, Op, Result, Type};

use crate::control::at_start;
use crate::{Changed, Invariants, Pass, Session};

pub const PASS: Pass =
    Pass { name: "conditional-barriers", needs: Invariants::LEGAL_BODIES, leaves: Invariants::NONE, run };

fn is_barrier(op: Op) -> bool {
    op == Op::Spirv(Opcode::ControlBarrier)
}

fn run(module: &mut Module, session: &mut Session) -> Result<Changed> {
    if !session.profile.needs(Workarounds::NO_CONDITIONAL_BARRIERS) {
        return Ok(Changed::No);
    }
    let calls = CallGraph::new(module);
    let waits = calls.reaching(module.functions_where(|body| body.may_have(Kinds::SPIRV, is_barrier)));
    let may_skip_one = |body: &Body| {
        let is_wait =
            |&inst: &Inst| is_barrier(body[inst].op) || body.callee(module, inst).is_some_and(|id| waits[id]);
        let dominators = Dominators::new(body, &Predecessors::new(body));
        let mut ends = body.layout.iter().filter(|&&block| body.successors(block).next().is_none());
        let (end, has_other_ends) = (ends.next(), ends.next().is_some());
        let mut waiting = body.layout.iter().filter(|&&block| body.blocks[block].iter().any(is_wait));
        waiting.any(|&block| has_other_ends || end.is_some_and(|&end| !dominators.dominates(block, end)))
    };
    let concerned = module.bodies().filter(|&(id, body)| waits[id] && may_skip_one(body));
    let reaches = calls.reaching(concerned.map(|(id, _)| id));
    let needs_start =
        |&id: &_| module.functions[id].is_kernel() && (reaches[id] || session.kernels.enqueues(id));
    let kernels: Vec<_> = module.functions.ids().filter(needs_start).collect();
    for &id in &kernels {
        let start = if reaches[id] { add_idle_loop } else { add_barrier };
        module.with_body(id, |module, body| at_start(module, body, start))?;
    }
    Ok(Changed::from(!kernels.is_empty()))
}

fn add_barrier(b: &mut Builder) {
    let (scope, semantics) = (b.i32(Scope::Workgroup as u32), b.i32(MemorySemantics::empty().bits()));
    b.spirv(Opcode::ControlBarrier, Type::VOID, &[scope, scope, semantics]);
}

fn add_idle_loop(b: &mut Builder) {
    let [head, wait, after] = [(); 3].map(|()| b.body.add_block());
    let leave_or_go_to = |b: &mut Builder, next| {
        let zero = b.hide_from_optimiser(b.i32(0));
        let leaves = b.icmp_int(IntPredicate::Eq, zero, 0);
        b.branch(leaves, after, next);
    };
    b.jump(head);
    b.start_block(head);
    leave_or_go_to(b, wait);
    b.start_block(wait);
    add_barrier(b);
    leave_or_go_to(b, head);
    b.start_block(after);
}
