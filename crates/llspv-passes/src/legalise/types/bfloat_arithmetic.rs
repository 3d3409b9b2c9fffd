//! Does arithmetic on `bfloat` in `float`. Even with its extension, SPIR-V only converts `bfloat`.
//!
//! ```text
//! %s = fadd bfloat %x, %y     %0 = fadd float (fpext %x), (fpext %y)
//!                             %s = fptrunc float %0 to bfloat
//! ```

use llspv_grammar::{Decoration, FpRoundingMode, Opcode};
use llspv_ir::{
    BinaryOp, Body, Builder, CastOp, Decorated, Edit, Flags, FloatKind, FloatPredicate, Inst, IntPredicate,
    Module, Op, Result, Type, Value,
};

use crate::legalise::context::{Context, in_place_of};

fn is_bfloat(module: &Module, ty: Type) -> bool {
    module.types.float_kind(ty) == Some(FloatKind::BFloat)
}

/// Whether `inst` computes with `bfloat` in a way that the target cannot.
pub fn needs_float(cx: Context, body: &Body, inst: Inst) -> bool {
    let types = || body.operands(inst).iter().map(|&it| body.type_of(cx.module, it)).chain([body[inst].ty]);
    let Some(bfloat) = types().find(|&ty| is_bfloat(cx.module, ty)) else { return false };
    let converts = cx.is_legal(cx.module.types.scalar(bfloat));
    match body[inst].op {
        Op::Binary(_) | Op::FNeg | Op::FCmp(_) | Op::Spirv(Opcode::FmaKHR) => true,
        Op::OpenCl(_) => !types().any(|ty| cx.module.types.pointee(ty) == Some(bfloat)),
        Op::Cast(CastOp::Bitcast) => false,
        Op::Cast(_) => !converts && !types().any(|ty| cx.module.types.scalar(ty) == Type::FLOAT),
        Op::Spirv(Opcode::ConvertFToS | Opcode::ConvertFToU) => !converts,
        _ => false,
    }
}

pub fn lower(cx: Context, b: &mut Builder, inst: Inst) -> Result<Edit> {
    let (op, ty, mut operands) = (b.body[inst].op, b.body[inst].ty, b.operands(inst));
    let floats = |ty| cx.module.types.shaped_like(ty, Type::FLOAT);
    for operand in &mut operands {
        if is_bfloat(cx.module, b.type_of(*operand)) {
            *operand = b.cast(CastOp::FpExt, *operand, floats(b.type_of(*operand)));
        }
    }
    if !is_bfloat(cx.module, ty) {
        return Ok(Edit::Replace(in_place_of(b, inst, op, ty, &operands)));
    }
    let float = match op {
        Op::Cast(op) => rounded_to_odd(b, op, operands[0], floats(ty)),
        _ => in_place_of(b, inst, op, floats(ty), &operands),
    };
    Ok(Edit::Replace(b.cast(CastOp::FpTrunc, float, ty)))
}

/// Converts to `float` towards zero, with the last bit set if any were lost. Rounding that again gives what
/// rounding once would.
fn rounded_to_odd(b: &mut Builder, op: CastOp, value: Value, float: Type) -> Value {
    let (types, from) = (&b.module.types, b.type_of(value));
    let long = types.shaped_like(from, Type::I64);
    let (value, opcode, back) = match op {
        CastOp::FpTrunc => (value, Opcode::FConvert, CastOp::FpExt),
        _ if !matches!(types.int_bits(from), Some(25..=64)) => return b.cast(op, value, float),
        CastOp::SiToFp => (b.sext_or_trunc(value, long), Opcode::ConvertSToF, CastOp::FpToSi),
        _ => (b.zext_or_trunc(value, long), Opcode::ConvertUToF, CastOp::FpToUi),
    };
    let cut = b.add(Op::Spirv(opcode), Flags::empty(), float, &[value]);
    b.body.decorate(cut, Decorated::new(Decoration::FPRoundingMode, &[FpRoundingMode::Rtz as u32]));
    let restored = b.cast(back, cut.into(), b.type_of(value));
    let inexact = match op {
        CastOp::FpTrunc => b.fcmp(FloatPredicate::Une, restored, value),
        _ => b.icmp(IntPredicate::Ne, restored, value),
    };
    let bits = b.bitcast(cut.into(), types.shaped_like(float, Type::I32));
    let sticky = b.cast(CastOp::ZExt, inexact, b.type_of(bits));
    let bits = b.binary(BinaryOp::Or, bits, sticky);
    b.bitcast(bits, float)
}
