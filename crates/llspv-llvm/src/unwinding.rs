//! Unoptimised Rust and C++ keep their code for exceptions, though nothing on a device unwinds.
//!
//! So both readers take an `invoke` as a call and a jump. Landing pads are then unreachable: `landingpad` is an undefined value,
//! and `resume` is `unreachable`.

use llspv_ir::{Body, Inst, Module, Op};

/// Makes undefined values of a landing pad's phis, which name edges that are gone. `before` ends where the pad is.
pub(crate) fn forget_phis(module: &Module, body: &mut Body, before: impl DoubleEndedIterator<Item = Inst>) {
    let phis: Vec<Inst> = before.rev().take_while(|&inst| body[inst].op == Op::Phi).collect();
    for phi in phis {
        body.set_op(phi, Op::Freeze);
        body.set_operands(phi, &[module.undef(body[phi].ty).into()]);
    }
}
