//! The type that each use of a pointer needs.

use super::{pointee_of, repoint};
use crate::{Body, CastOp, Inst, Intrinsic, Kinds, Module, Op, Type, Value};

/// The operations that take each pointer at the type that it had before the pass.
pub(super) const TAKE_DECLARED: Kinds = Kinds::INTRINSIC.union(Kinds::SPIRV).union(Kinds::OPENCL);

pub(super) struct Needs<'a> {
    pub module: &'a Module,
    /// Each instruction's type before the pass.
    pub declared: &'a [Type],
    pub returned: Type,
}

impl Needs<'_> {
    /// The type that operand `index` of `inst`, a pointer or a vector of them, must have; `None` if any will do.
    #[inline]
    pub fn of(&self, body: &Body, inst: Inst, index: usize) -> Option<Type> {
        let module = self.module;
        let (operands, result) = (body.operands(inst), body[inst].ty);
        let type_of = |value| body.type_of(module, value);
        let pointing_to = |pointee| Some(repoint(module, type_of(operands[index]), pointee));
        let like = |other| pointing_to(pointee_of(module, other)?);
        let held = || match body[inst].op {
            Op::Store(_) => {
                let value = type_of(operands[1]);
                let in_place = pointee_of(module, type_of(operands[0]));
                Some(in_place.filter(|&in_place| module.types.agree(in_place, value)).unwrap_or(value))
            }
            Op::CmpXchg { .. } => module.types.member(result, 0),
            _ => Some(result),
        };
        match body[inst].op {
            Op::Load(_) | Op::Store(_) | Op::AtomicRmw(..) | Op::CmpXchg { .. } => {
                if index == 0 {
                    pointing_to(held()?)
                } else {
                    held()
                }
            }
            Op::Gep { source } => pointing_to(source),
            Op::MemCopy { .. } | Op::MemMove { .. } | Op::MemSet(_) => pointing_to(Type::I8),
            Op::Phi | Op::Select | Op::Freeze | Op::InsertElement | Op::ShuffleVector => like(result),
            Op::Cast(CastOp::AddrSpaceCast) => like(result),
            Op::ICmp(_) => like(type_of(comparand(operands))),
            Op::InsertValue => module.indexed_type(result, &operands[2..]),
            Op::Return => Some(self.returned),
            Op::Call { .. } => match body.callee(module, inst) {
                Some(callee) => like(*module.signature(callee).params.get(index.checked_sub(1)?)?),
                None if index == 0 => {
                    let params: Vec<Type> = operands[1..].iter().map(|&argument| type_of(argument)).collect();
                    pointing_to(module.types.function(result, &params, false))
                }
                None => None,
            },
            Op::Intrinsic(Intrinsic::LifetimeStart | Intrinsic::LifetimeEnd) => None,
            Op::Intrinsic(_) | Op::Spirv(_) | Op::OpenCl(_) => Some(self.declared(operands[index])),
            _ => None,
        }
    }

    fn declared(&self, value: Value) -> Type {
        match (value.as_inst(), value.as_const()) {
            (Some(inst), _) => self.declared[inst.index()],
            (_, Some(constant)) => self.module.constant(constant).ty,
            _ => Type::LABEL,
        }
    }
}

/// The operand whose type a comparison takes: a null pointer changes its type for free.
fn comparand(operands: &[Value]) -> Value {
    operands[usize::from(operands[0].as_const().is_some())]
}
