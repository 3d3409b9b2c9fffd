//! Nothing folds across `llvm.arithmetic.fence`, even without `SPV_EXT_arithmetic_fence`.
//!
//! ```text
//! %sum = fadd fast %a, 1.0                 %sum = fadd nnan ninf nsz %a, 1.0
//! %kept = llvm.arithmetic.fence(%sum)      store volatile %sum, %variable
//!                                          %kept = load volatile %variable
//! %lost = fsub fast %kept, %a              %lost = fsub nnan ninf nsz %kept, %a
//! ```
//!
//! The variable stops a driver that is told to use fast maths throughout. PoCL and Intel's GPU compiler ignore
//! `volatile` on it, so the flags that allow rearranging go too. They go from the whole module, since a driver's
//! inliner may bring any two operations together.

use llspv_grammar::Extension;
use llspv_ir::{Edit, Flags, Intrinsic, Kinds, Module, Op, Result};

use crate::{Changed, Invariants, Pass, Session};

pub const PASS: Pass =
    Pass { name: "arithmetic-fences", needs: Invariants::NONE, leaves: Invariants::NO_FENCES, run };

const FENCE: Op = Op::Intrinsic(Intrinsic::ArithmeticFence);
const REARRANGING: Flags =
    Flags::ALLOW_REASSOCIATION.union(Flags::ALLOW_CONTRACTION).union(Flags::ALLOW_RECIPROCAL);

fn run(module: &mut Module, session: &mut Session) -> Result<Changed> {
    let profile = &session.profile;
    let has_extension =
        profile.allows(Extension::ExtArithmeticFence) || profile.allows(Extension::IntelArithmeticFence);
    if has_extension
        || !module.bodies().any(|(_, body)| body.may_have(Kinds::INTRINSIC, |op| matches!(op, FENCE)))
    {
        return Ok(Changed::No);
    }
    module.for_each_body(|module, _, body| {
        body.rewrite(module, |b, inst| {
            b.body[inst].flags -= REARRANGING;
            if b.body[inst].op != FENCE {
                return Ok(Edit::Keep);
            }
            Ok(Edit::Replace(b.hide_from_optimiser(b.body.operands(inst)[0])))
        })
    })?;
    Ok(Changed::Yes)
}
