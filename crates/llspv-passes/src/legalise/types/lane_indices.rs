//! Keeps lane indices in range. Past the end, LLVM gives poison, which the optimiser may compute ahead of
//! the test that guards it; in SPIR-V the behaviour is undefined.
//!
//! ```text
//! extractelement <4 x float> %v, %i     extractelement %v, (and %i, 3)
//! extractelement <3 x float> %w, %i     extractelement %w, (OpenCL.u_min %i, 2)
//! ```

use llspv_grammar::OpenClStd;
use llspv_ir::{BinaryOp, Body, Builder, ConstKind, Constant, Edit, Inst, Module, Op, Result, Type, Value};

use crate::legalise::context::Context;
use crate::legalise::type_facts::is_native_width;

fn index_and_length(cx: Context, body: &Body, inst: Inst) -> (Value, u64) {
    let operands = body.operands(inst);
    let lanes = cx.module.types.lanes(body.type_of(cx.module, operands[0]));
    (operands[operands.len() - 1], lanes.unwrap_or(1).into())
}

/// The commonest way for the operands to be legal.
#[inline(always)]
pub fn is_constant_in_range(module: &Module, body: &Body, operands: &[Value]) -> bool {
    let &[vector, .., index] = operands else { return false };
    matches!(
        index.as_const().map(|index| module.constant(index)),
        Some(&Constant { ty: Type::I32 | Type::I64, kind: ConstKind::Int(lane) })
            if module.types.lanes(body.type_of(module, vector)).is_some_and(|lanes| lane < lanes.into())
    )
}

pub fn is_legal(cx: Context, body: &Body, inst: Inst) -> bool {
    let (index, length) = index_and_length(cx, body, inst);
    let bound = match index.as_inst() {
        Some(made) if matches!(body[made].op, Op::Binary(BinaryOp::And) | Op::OpenCl(OpenClStd::UMin)) => {
            body.operands(made)[1]
        }
        _ => index,
    };
    cx.module.types.int_bits(body.type_of(cx.module, index)).is_some_and(is_native_width)
        && bound.as_const().and_then(|bound| cx.module.as_int(bound)).is_some_and(|bound| bound < length)
}

pub fn lower(cx: Context, b: &mut Builder, inst: Inst) -> Result<Edit> {
    let (index, length) = index_and_length(cx, b.body, inst);
    let bounded = if let Some(known) = b.as_int(index) {
        b.int(Type::I32, known.min(length - 1))
    } else {
        let index = b.zext_or_trunc(index, Type::I32);
        let last = b.int(Type::I32, length - 1);
        if length.is_power_of_two() {
            b.binary(BinaryOp::And, index, last)
        } else {
            b.opencl(OpenClStd::UMin, Type::I32, &[index, last])
        }
    };
    b.body.operands_mut(inst).last_mut().into_iter().for_each(|operand| *operand = bounded);
    Ok(Edit::Keep)
}
