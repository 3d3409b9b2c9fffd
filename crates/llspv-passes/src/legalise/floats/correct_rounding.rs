//! LLVM's division and square root are correctly rounded unless `!fpmath` or a fast-math flag says otherwise. OpenCL's
//! may be off by up to 3 ulp for `float` and `half`, so each asks for more where an extension can:
//!
//! ```text
//! %q = fdiv float %x, %y          %q = fdiv float %x, %y      ; FPRoundingMode RTE
//! ```

use llspv_grammar::{Decoration, Extension, FpRoundingMode, OpenClStd};
use llspv_ir::{BinaryOp, Body, Decorated, Flags, Inst, Module, Op, Result, Type};

use crate::legalise::context::Context;

pub fn run(cx: Context, body: &mut Body) -> Result<()> {
    let module = cx.module;
    let request = if cx.allows(Extension::IntelRoundedDivideSqrt) {
        Decorated::new(Decoration::FPRoundingMode, &[FpRoundingMode::Rte as u32])
    } else if cx.allows(Extension::IntelFpMaxError) {
        Decorated::new(Decoration::FPMaxErrorDecorationINTEL, &[0.5f32.to_bits()])
    } else {
        return Ok(());
    };
    for inst in body.insts().filter(|&inst| must_be_exact(module, body, inst)).collect::<Vec<_>>() {
        body.decorate(inst, request.clone());
    }
    Ok(())
}

fn must_be_exact(module: &Module, body: &Body, inst: Inst) -> bool {
    let permission = match body[inst].op {
        Op::Binary(BinaryOp::FDiv) => Flags::APPROXIMATE | Flags::ALLOW_RECIPROCAL,
        Op::OpenCl(OpenClStd::Sqrt) => Flags::APPROXIMATE,
        _ => return false,
    };
    let states_accuracy = |it: &Decorated| {
        matches!(it.kind, Decoration::FPRoundingMode | Decoration::FPMaxErrorDecorationINTEL)
    };
    matches!(module.types.scalar(body[inst].ty), Type::FLOAT | Type::HALF)
        && !body[inst].flags.intersects(permission)
        && module.attached(body.attachments(inst), "fpmath").is_none()
        && !body.decorations(inst).iter().any(states_accuracy)
}
