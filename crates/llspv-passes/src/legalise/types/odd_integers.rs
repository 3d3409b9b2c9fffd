//! Promotes an integer of an odd width: it is held in the low bits of a native integer, or of a whole number of
//! 64-bit limbs. The bits above are arbitrary. They are cleared, or filled with the sign, only before an operation
//! that depends on them.
//!
//! ```text
//! %s = add nuw i24 %x, 1     %s = add i32 %x, 1
//! %q = udiv i24 %s, 3        %q = udiv i32 (and %s, 0xffffff), 3
//! ```

use llspv_grammar::Extension;
use llspv_ir::{BinaryOp, Builder, CastOp, Const, ConstKind, Inst, Module, Op, Remedy, Type, Value};

use super::split::{Parts, Scheme};
use crate::legalise::context::{Context, without_poison_flags};
use crate::legalise::legal::Needs;
use crate::legalise::type_facts::rounded_width;

pub struct Promoted;

/// What an operation needs in the bits above an operand's own width.
#[derive(Clone, Copy, PartialEq)]
enum Above {
    Anything,
    Zeros,
    Sign,
}

impl Scheme for Promoted {
    const NEED: Needs = Needs::ODD_INTEGERS;
    const WHAT: &str = "an integer that is not of 8, 16, 32 or 64 bits";
    const REMEDIES: &[Remedy] = &[Remedy::AllowExtension(Extension::IntelArbitraryPrecisionIntegers)];

    fn split_constant(cx: Context, constant: Const) -> Option<Vec<Value>> {
        let ty = holder(cx.module, cx.module.constant(constant).ty)?;
        Some(vec![cx.module.with_bits(ty, words_of(cx.module, constant)?, false).into()])
    }

    fn lower(parts: &mut Parts, b: &mut Builder, inst: Inst) -> Option<Vec<Value>> {
        use BinaryOp::{AShr, LShr, SDiv, SRem, Shl, UDiv, URem};
        let (op, ty, mut operands) = (b.body[inst].op, b.body[inst].ty, b.operands(inst));
        let ty = if parts.splits(ty) { holder(b.module, ty)? } else { ty };
        let above = |index: usize| match op {
            Op::Binary(SDiv | SRem) | Op::Cast(CastOp::SExt | CastOp::SiToFp) => Some(Above::Sign),
            Op::Binary(AShr) if index == 0 => Some(Above::Sign),
            Op::ICmp(predicate) if predicate.is_signed() => Some(Above::Sign),
            Op::Binary(Shl) if index == 0 => Some(Above::Anything),
            Op::Binary(UDiv | URem | Shl | LShr | AShr) | Op::ICmp(_) | Op::Switch => Some(Above::Zeros),
            Op::Cast(CastOp::ZExt | CastOp::UiToFp | CastOp::IntToPtr) => Some(Above::Zeros),
            Op::Cast(CastOp::Bitcast) => None,
            Op::Binary(_) | Op::Cast(_) => Some(Above::Anything),
            _ => None,
        };
        for (index, operand) in operands.iter_mut().enumerate() {
            *operand = promote(parts, b, *operand, above(index)?)?;
        }
        Some(vec![match op {
            Op::Cast(CastOp::SExt) => b.sext_or_trunc(operands[0], ty),
            Op::Cast(CastOp::ZExt | CastOp::Trunc) => b.zext_or_trunc(operands[0], ty),
            _ if operands.is_empty() => return None,
            _ => without_poison_flags(b, inst, ty, &operands),
        }])
    }
}

fn holder(module: &Module, ty: Type) -> Option<Type> {
    Some(module.types.int(rounded_width(module.types.int_bits(ty)?)))
}

/// The bits of an integer or float constant, low word first, perhaps without its high zeros. An undefined
/// one is zero, so that it is the same in every part and use.
pub fn words_of(module: &Module, constant: Const) -> Option<&[u64]> {
    match &module.constant(constant).kind {
        ConstKind::Int(word) | ConstKind::Float(word) => Some(std::slice::from_ref(word)),
        ConstKind::Wide(words) => Some(words),
        ConstKind::Undef | ConstKind::Poison => Some(&[]),
        _ => None,
    }
}

fn promote(parts: &mut Parts, b: &mut Builder, value: Value, above: Above) -> Option<Value> {
    let (odd, held) = (b.type_of(value), parts.take(b, value)?[0]);
    if !parts.splits(odd) || above == Above::Anything {
        return Some(held);
    }
    let (ty, bits) = (b.type_of(held), b.module.types.int_bits(odd)?);
    Some(match (above, value.as_const()) {
        (Above::Zeros, Some(_)) => held,
        (Above::Zeros, None) => {
            let mask = b.module.with_bits(ty, words_of(b.module, b.module.signed(odd, -1))?, false);
            b.binary(BinaryOp::And, held, mask.into())
        }
        (_, Some(constant)) if let Some(known) = b.module.as_signed(constant) => b.signed(ty, known),
        _ => {
            let spare = u64::from(rounded_width(bits) - bits);
            let at_top = b.binary_int(BinaryOp::Shl, held, spare);
            b.binary_int(BinaryOp::AShr, at_top, spare)
        }
    })
}
