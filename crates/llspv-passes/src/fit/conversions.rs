//! Spells out the conversions that a driver gets wrong.
//!
//! Rusticl narrows a float to the nearest whatever mode is stated, so that is done on the float's bits. It stores a
//! double as a half by way of a float, so that float is made first, rounded to odd. Its release 25.0 does not saturate
//! a negative float to zero.
//!
//! ```text
//! %f = OpFConvert %d, FPRoundingMode RTZ              %f = bitcast (… integer arithmetic on %d …)
//!
//! %u = OpConvertFToU %x, SaturatedConversion          %positive = select (fcmp ogt %x, 0.0), %x, 0.0
//!                                                     %u = OpConvertFToU %positive, SaturatedConversion
//! ```

use llspv_grammar::OpenClStd::{
    VstoreHalf, VstoreHalfR, VstoreHalfn, VstoreHalfnR, VstoreaHalfn, VstoreaHalfnR,
};
use llspv_grammar::{Decoration, FpRoundingMode, Opcode, Profile, Workarounds};
use llspv_ir::{
    BinaryOp, Body, Builder, CastOp, Edit, FloatPredicate, Inst, Kinds, Literal, Module, Op, Result, Type,
    Value,
};

use crate::concerned::rewrite_instructions;
use crate::legalise::named_intrinsics::rounding;
use crate::{Changed, Invariants, Pass, Session};

pub const PASS: Pass =
    Pass { name: "conversions", needs: Invariants::LEGAL_BODIES, leaves: Invariants::NONE, run };

enum Fault {
    Rounding(FpRoundingMode),
    StoredHalf,
    Saturation,
}

fn run(module: &mut Module, session: &mut Session) -> Result<Changed> {
    let profile = &session.profile;
    if !profile
        .workarounds
        .intersects(Workarounds::NO_DIRECTED_NARROWING | Workarounds::NO_NEGATIVE_SATURATION)
    {
        return Ok(Changed::No);
    }
    let is_concerned = |module: &Module, body: &Body, inst| fault(module, profile, body, inst).is_some();
    let kinds = Kinds::SPIRV | Kinds::OPENCL | Kinds::CAST;
    rewrite_instructions(module, kinds, is_concerned, |b, inst| Ok(avoid_fault(profile, b, inst)))
}

fn fault(module: &Module, profile: &Profile, body: &Body, inst: Inst) -> Option<Fault> {
    let decoration = |kind| body.decorations(inst).iter().find(|it| it.kind == kind);
    match body[inst].op {
        Op::Spirv(Opcode::FConvert) | Op::Cast(CastOp::FpTrunc)
            if profile.needs(Workarounds::NO_DIRECTED_NARROWING) =>
        {
            let [Literal::Word(mode)] = decoration(Decoration::FPRoundingMode)?.operands[..] else {
                return None;
            };
            let mode = FpRoundingMode::from_word(mode)?;
            let source = body.type_of(module, *body.operands(inst).first()?);
            let narrows = module.bits_of(body[inst].ty) < module.bits_of(source);
            (narrows && mode != FpRoundingMode::Rte).then_some(Fault::Rounding(mode))
        }
        Op::OpenCl(VstoreHalf | VstoreHalfR | VstoreHalfn | VstoreHalfnR | VstoreaHalfn | VstoreaHalfnR)
            if profile.needs(Workarounds::NO_DIRECTED_NARROWING) =>
        {
            let data = body.type_of(module, *body.operands(inst).first()?);
            (module.types.scalar(data) == Type::DOUBLE).then_some(Fault::StoredHalf)
        }
        Op::Spirv(Opcode::ConvertFToU) | Op::Cast(CastOp::FpToUi)
            if profile.needs(Workarounds::NO_NEGATIVE_SATURATION) =>
        {
            decoration(Decoration::SaturatedConversion).map(|_| Fault::Saturation)
        }
        _ => None,
    }
}

fn avoid_fault(profile: &Profile, b: &mut Builder, inst: Inst) -> Edit {
    let Some(fault) = fault(b.module, profile, b.body, inst) else { return Edit::Keep };
    let source = b.body.operands(inst)[0];
    match fault {
        Fault::Rounding(mode) => {
            rounding::narrow(b, source, b.body[inst].ty, mode).map_or(Edit::Keep, Edit::Replace)
        }
        Fault::StoredHalf => {
            if let Some(float) = float_rounded_to_odd(b, source) {
                b.body.operands_mut(inst)[0] = float;
            }
            Edit::Keep
        }
        Fault::Saturation => {
            let zero = b.null(b.type_of(source));
            let is_positive = b.fcmp(FloatPredicate::Ogt, source, zero);
            b.body.operands_mut(inst)[0] = b.select(is_positive, source, zero);
            Edit::Keep
        }
    }
}

/// Its last bit is set if any were lost, so that it rounds to a half, in every mode, just as the double does.
fn float_rounded_to_odd(b: &mut Builder, double: Value) -> Option<Value> {
    let wide = b.type_of(double);
    let [floats, words] = [Type::FLOAT, Type::I32].map(|scalar| b.module.types.shaped_like(wide, scalar));
    let truncated = rounding::narrow(b, double, floats, FpRoundingMode::Rtz)?;
    let widened = b.cast(CastOp::FpExt, truncated, wide);
    let is_inexact = b.fcmp(FloatPredicate::One, widened, double);
    let (bits, sticky) = (b.bitcast(truncated, words), b.cast(CastOp::ZExt, is_inexact, words));
    let bits = b.binary(BinaryOp::Or, bits, sticky);
    Some(b.bitcast(bits, floats))
}
