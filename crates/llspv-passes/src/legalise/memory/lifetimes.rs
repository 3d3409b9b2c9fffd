//! Puts lifetime markers directly on their variables.

use llspv_ir::{Body, CastOp, Inst, Intrinsic, Op, Result, Value};

use super::addresses::is_generic;
use crate::legalise::context::Context;

/// Whether `pointer` is a private `alloca` of a fixed size.
pub fn is_variable(cx: Context, body: &Body, pointer: Value) -> bool {
    let is_fixed = |count: &Value| count.as_const().is_some_and(|count| cx.module.as_int(count).is_some());
    pointer.as_inst().is_some_and(|inst| {
        matches!(body[inst].op, Op::Alloca { .. })
            && !is_generic(cx, body, inst)
            && body.operands(inst).iter().all(is_fixed)
    })
}

/// A variable with only some of its markers could seem dead while it is in use. So if one marker cannot be
/// traced to its variable, they all go.
pub fn run(cx: Context, body: &mut Body) -> Result<()> {
    let is_marker = |body: &Body, inst: Inst| {
        matches!(body[inst].op, Op::Intrinsic(Intrinsic::LifetimeStart | Intrinsic::LifetimeEnd))
    };
    let markers: Vec<Inst> = body.insts().filter(|&inst| is_marker(body, inst)).collect();
    for marker in markers {
        let pointer = strip_casts(cx, body, body.operands(marker)[0]);
        if !is_variable(cx, body, pointer) {
            body.remove_unused(is_marker);
            break;
        }
        body.set_operands(marker, &[pointer]);
    }
    Ok(())
}

/// Front ends put a cast or two between a variable and its marker, never more than this.
const CASTS: usize = 8;

fn strip_casts(cx: Context, body: &Body, mut pointer: Value) -> Value {
    for _ in 0..CASTS {
        let Some(inst) = pointer.as_inst() else { break };
        match (body[inst].op, body.operands(inst)) {
            (Op::Cast(CastOp::Bitcast | CastOp::AddrSpaceCast) | Op::Gep { .. }, [base, indices @ ..])
                if indices.iter().all(|&index| cx.is_zero(index)) =>
            {
                pointer = *base;
            }
            _ => break,
        }
    }
    pointer
}
