//! Settles the type of each instruction that gives a pointer.

use super::infer::Inference;
use super::{pointee_of, repoint};
use crate::{Body, CastOp, FuncId, Inst, Intrinsic, Module, Op, Type};

/// Without `inference`, an instruction that may give any pointer keeps the type that it has.
pub(super) fn define_types(
    module: &Module,
    id: FuncId,
    body: &mut Body,
    mut inference: Option<&mut Inference>,
) {
    for (param, &ty) in body.params().zip(&module.signature(id).params) {
        body[param].ty = ty;
    }
    for place in 0..body.layout.len() {
        let block = body.layout[place];
        let insts = std::mem::take(&mut body.blocks[block]);
        for &inst in &insts {
            if body[inst].ty.has_pointers() {
                let guess = inference.as_deref_mut().and_then(|inference| inference.pointee(inst));
                if let (Op::Alloca { ty, .. }, Some(pointee)) = (&mut body[inst].op, guess)
                    && module.types.is_pointer(*ty)
                {
                    *ty = repoint(module, *ty, pointee);
                }
                if let Some(pointee) = pointee(module, body, inst, guess) {
                    body[inst].ty = repoint(module, body[inst].ty, pointee);
                }
            }
        }
        body.blocks[block] = insts;
    }
}

#[inline(always)]
fn pointee(module: &Module, body: &Body, inst: Inst, guess: Option<Type>) -> Option<Type> {
    let type_of = |value| body.type_of(module, value);
    match (body[inst].op, body.operands(inst)) {
        (Op::Alloca { ty, .. }, _) => Some(ty),
        (Op::Gep { source }, [_, indices @ ..]) => module.gep_pointee(source, indices),
        (Op::ExtractValue, [whole, indices @ ..]) => {
            pointee_of(module, module.indexed_type(type_of(*whole), indices)?)
        }
        (Op::ExtractElement, &[vector, _]) => pointee_of(module, type_of(vector)),
        (Op::Call { .. }, _) => pointee_of(module, module.signature(body.callee(module, inst)?).result),
        (Op::Intrinsic(Intrinsic::InvariantStart), _) => Some(module.types.literal_struct(&[], false)),
        (Op::Load(_), &[pointer]) => {
            let held =
                pointee_of(module, type_of(pointer)).filter(|&held| module.types.agree(held, body[inst].ty));
            held.map_or(guess, |held| pointee_of(module, held))
        }
        (Op::Phi | Op::Select | Op::Freeze | Op::Cast(CastOp::AddrSpaceCast | CastOp::IntToPtr), _) => guess,
        _ => None,
    }
}
