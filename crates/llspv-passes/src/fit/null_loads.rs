//! Replaces each load from a constant null or undefined pointer, which an optimiser may leave in code that never runs.
//!
//! Rusticl refuses a module that has one.
//!
//! ```text
//! %x = load i32, ptr global null        %x = 0
//! ```

use llspv_grammar::Workarounds;
use llspv_ir::{Body, Edit, Inst, Kinds, Module, Op, Result};

use crate::concerned::rewrite_instructions;
use crate::{Changed, Invariants, Pass, Session};

pub const PASS: Pass =
    Pass { name: "null-loads", needs: Invariants::LEGAL_BODIES, leaves: Invariants::NONE, run };

fn run(module: &mut Module, session: &mut Session) -> Result<Changed> {
    if !session.profile.needs(Workarounds::NO_LOADS_FROM_NULL) {
        return Ok(Changed::No);
    }
    rewrite_instructions(module, Kinds::MEMORY, is_concerned, |b, load| {
        Ok(Edit::Replace(b.null(b.body[load].ty)))
    })
}

fn is_concerned(module: &Module, body: &Body, inst: Inst) -> bool {
    matches!(body[inst].op, Op::Load(_))
        && !body[inst].ty.is_handle()
        && body.operands(inst)[0].as_const().is_some_and(|it| module.is_null(it) || module.is_undefined(it))
}
