//! Loads a volatile array or struct one member at a time. Intel's GPU compiler corrupts its heap on the whole.
//!
//! ```text
//! %pair = load volatile [2 x i32], %p        %a = load volatile i32, %p
//!                                            %b = load volatile i32, (%p + 4)
//!                                            %pair = { %a, %b }
//! ```

use llspv_grammar::Workarounds;
use llspv_ir::{Body, Flags, Inst, Kinds, Module, Op, Result};

use super::pieces::take_apart;
use crate::concerned::rewrite_instructions;
use crate::{Changed, Invariants, Pass, Session};

pub const PASS: Pass =
    Pass { name: "volatile-aggregates", needs: Invariants::LEGAL_BODIES, leaves: Invariants::NONE, run };

fn run(module: &mut Module, session: &mut Session) -> Result<Changed> {
    if !session.profile.needs(Workarounds::NO_VOLATILE_AGGREGATE_LOADS) {
        return Ok(Changed::No);
    }
    rewrite_instructions(module, Kinds::MEMORY, is_concerned, |b, inst| {
        let types = &b.module.types;
        take_apart(b, inst, |ty, _| !types.is_aggregate(ty))
    })
}

fn is_concerned(module: &Module, body: &Body, inst: Inst) -> bool {
    let load = body[inst];
    matches!(load.op, Op::Load(_))
        && load.flags.contains(Flags::VOLATILE)
        && module.types.is_aggregate(load.ty)
}
