//! Loads a volatile array or struct one member at a time. Intel's GPU compiler corrupts its heap on the whole.
//!
//! ```text
//! %pair = load volatile [2 x i32], %p        %a = load volatile i32, %p
//!                                            %b = load volatile i32, (%p + 4)
//!                                            %pair = { %a, %b }
//! ```

use llspv_grammar::Workarounds;
use llspv_ir::{Body, Edit, Flags, Inst, Module, Op, Result};

use super::pieces::take_apart;
use crate::{Changed, Invariants, Pass, Session};

pub const PASS: Pass =
    Pass { name: "volatile-aggregates", needs: Invariants::LEGAL_BODIES, leaves: Invariants::NONE, run };

fn run(module: &mut Module, session: &mut Session) -> Result<Changed> {
    if !session.profile.needs(Workarounds::NO_VOLATILE_AGGREGATE_LOADS) {
        return Ok(Changed::No);
    }
    let concerned = module.functions_where(|body| body.any(|inst| is_concerned(module, body, inst)));
    for &id in &concerned {
        module.with_body(id, |module, body| {
            body.rewrite(module, |b, inst| match is_concerned(module, b.body, inst) {
                true => take_apart(b, inst, |ty, _| !module.types.is_aggregate(ty)),
                false => Ok(Edit::Keep),
            })
        })?;
    }
    Ok(Changed::from(!concerned.is_empty()))
}

fn is_concerned(module: &Module, body: &Body, inst: Inst) -> bool {
    let load = body[inst];
    matches!(load.op, Op::Load(_))
        && load.flags.contains(Flags::VOLATILE)
        && module.types.is_aggregate(load.ty)
}
