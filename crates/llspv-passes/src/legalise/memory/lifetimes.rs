//! Puts lifetime markers directly on their variables, which is where SPIR-V wants them.
//!
//! ```text
//! %generic = addrspacecast %variable
//! llvm.lifetime.start %generic            llvm.lifetime.start %variable
//! ```

use llspv_ir::analysis::{Place, PointerTracer};
use llspv_ir::{Body, Inst, Op, Result, Value};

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
    let pointers = PointerTracer::new(cx.module, body);
    let markers = body.insts().filter(|&inst| body[inst].op.is_lifetime_marker());
    let marked: Vec<(Inst, Place)> =
        markers.map(|marker| (marker, pointers.place(body.operands(marker)[0]))).collect();
    for (marker, Place { base: pointer, offset }) in marked {
        if offset != 0 || !is_variable(cx, body, pointer) {
            body.retain(|op| !op.is_lifetime_marker());
            break;
        }
        body.set_operands(marker, &[pointer]);
    }
    Ok(())
}
