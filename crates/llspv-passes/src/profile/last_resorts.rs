//! Decides which of the extensions that are a last resort a module cannot do without.
//!
//! Legalisation can take `<32 x half>` or `i4` apart, unless it is given to something that must have it whole: one of
//! SPIR-V's own instructions, inline assembly, or an intrinsic that stays an import. Then the type's extension is used
//! throughout the module.

use llspv_grammar::{Extension, Profile};
use llspv_ir::{Body, Const, ConstKind, FloatKind, Inst, Module, Op, Result, Type};

use crate::legalise::functions::calls::has_fixed_signature;
use crate::legalise::type_facts::{is_native_length, is_native_width};
use crate::{Changed, Invariants, Pass, PassOptions, Session};

pub const PASS: Pass = Pass {
    name: "last-resorts",
    needs: Invariants::all_of(&[
        Invariants::NO_UNSUPPORTED_ADVICE,
        Invariants::INSTRUCTIONS_CHOSEN,
        Invariants::NO_BLOCK_ADDRESSES,
    ]),
    leaves: Invariants::EXTENSIONS_CHOSEN,
    run,
};

fn run(module: &mut Module, session: &mut Session) -> Result<Changed> {
    let (module, profile, options) = (&*module, &mut session.profile, &session.options);
    // What still needs this after recognition has no other form.
    profile.resort_to(Extension::IntelFunctionPointers);
    let has_a_choice = |ty| extensions_for(module, profile, ty).any(|it| profile.last_resort.contains(it));
    if !module.types.ids().any(has_a_choice) {
        return Ok(Changed::No);
    }
    let mut rigid: Vec<Type> =
        module.types.ids().filter(|ty| ty.is_handle()).flat_map(|ty| module.types.parts(ty)).collect();
    for constant in (0..module.constant_count()).map(|index| module.constant(Const::new(index))) {
        if matches!(&constant.kind, ConstKind::Expr(expr) if matches!(expr.op, Op::Spirv(_))) {
            rigid.push(constant.ty);
        }
    }
    for (_, body) in module.bodies() {
        for inst in body.insts().filter(|&inst| takes_values_whole(module, options, body, inst)) {
            rigid.push(body[inst].ty);
            rigid.extend(body.operands(inst).iter().map(|&operand| body.type_of(module, operand)));
        }
    }
    let offered = *profile;
    for extension in rigid.into_iter().flat_map(|ty| extensions_for(module, &offered, ty)) {
        profile.resort_to(extension);
    }
    Ok(Changed::No)
}

fn takes_values_whole(module: &Module, options: &PassOptions, body: &Body, inst: Inst) -> bool {
    matches!(body[inst].op, Op::Spirv(_)) || has_fixed_signature(module, options, body, inst)
}

/// The extensions that a scalar or vector type needs if it is to stay as it is.
fn extensions_for(module: &Module, profile: &Profile, ty: Type) -> impl Iterator<Item = Extension> + use<> {
    let types = &module.types;
    let of_lanes = match types.int_bits(ty) {
        Some(4) if profile.permits(Extension::IntelInt4) => Some(Extension::IntelInt4),
        Some(bits) if bits != 1 && !is_native_width(bits) => Some(Extension::IntelArbitraryPrecisionIntegers),
        _ if types.float_kind(ty) == Some(FloatKind::BFloat) => Some(Extension::KhrBfloat16),
        _ if ty.has_pointers() && ty.is_vector() => Some(Extension::IntelMaskedGatherScatter),
        _ => None,
    };
    let is_long = types.lanes(ty).is_some_and(|lanes| !is_native_length(lanes));
    // Only Intel's GPU compiler takes such vectors whole, and it knows only its own extension.
    let of_length =
        match profile.permits(Extension::IntelVectorCompute) && !profile.allows(Extension::ExtLongVector) {
            true => Extension::IntelVectorCompute,
            false => Extension::ExtLongVector,
        };
    of_lanes.into_iter().chain(is_long.then_some(of_length))
}
