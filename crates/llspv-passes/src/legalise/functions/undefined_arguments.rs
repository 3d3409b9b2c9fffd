//! Replaces undefined arguments by zero, in a module that has a `freeze`.
//!
//! ```text
//! call @f(i32 poison)     call @f(i32 0)
//! ```
//!
//! A function may freeze its parameter. The `freeze` pass cannot see what is passed, but a driver that inlines the
//! function can.

use llspv_ir::{Inst, Kinds, Module, Result};

use crate::legalise::freeze::Definer;
use crate::{Changed, Invariants, Pass, Session};

pub const PASS: Pass =
    Pass { name: "undefined-arguments", needs: Invariants::NO_ALIASES, leaves: Invariants::NONE, run };

fn run(module: &mut Module, _: &mut Session) -> Result<Changed> {
    if !module.bodies().any(|(_, body)| body.may_have_kind(Kinds::FREEZE)) {
        return Ok(Changed::No);
    }
    let mut definer = Definer::default();
    module.for_each_body(|module, _, body| {
        let is_inlinable =
            |&call: &Inst| body.callee(module, call).is_some_and(|id| !module.functions[id].is_declaration());
        if !body.call_like().iter().any(is_inlinable) {
            return Ok(());
        }
        for call in body.insts().filter(is_inlinable).collect::<Vec<_>>() {
            for argument in &mut body.operands_mut(call)[1..] {
                if let Some(constant) = argument.as_const() {
                    *argument = definer.define(module, constant)?.into();
                }
            }
        }
        Ok(())
    })?;
    Ok(Changed::Yes)
}
