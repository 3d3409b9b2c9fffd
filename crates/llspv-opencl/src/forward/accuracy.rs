//! DPC++'s `llvm.fpbuiltin.*`: arithmetic with a stated maximum error, in ULPs.

use bstr::ByteSlice;
use llspv_grammar::{Decoration, OpenClStd};
use llspv_ir::{BinaryOp, Decorated, Op, Type, Value};

use crate::calls::Call;
use crate::friendly;
use crate::values::TypesExt;

#[derive(Clone, Copy)]
pub(crate) enum Function {
    Arithmetic(BinaryOp),
    Library(OpenClStd),
}

impl Function {
    /// Reads `sin.f32`.
    pub(super) fn read(name: &str) -> Option<Self> {
        let name = name.split('.').next()?;
        let arithmetic = BinaryOp::from_keyword(name.as_bytes()).filter(|op| op.is_float());
        arithmetic.map(Self::Arithmetic).or_else(|| OpenClStd::from_name(name).map(Self::Library))
    }

    pub(super) fn lower(self, call: &mut Call) -> Option<Value> {
        let module = call.b.module;
        let result = match (self, call.args) {
            (Self::Arithmetic(op), &[left, right]) => {
                let fits = module.types.has_floats(call.ty)
                    && [left, right].map(|value| call.b.type_of(value)) == [call.ty; 2];
                if !fits {
                    return None;
                }
                call.emit(Op::Binary(op), call.ty, &[left, right])?
            }
            (Self::Library(OpenClStd::Sincos), &[angle, sine_at, cosine_at]) if call.ty == Type::VOID => {
                if !call.b.is_pointer(sine_at) || !call.b.is_pointer(cosine_at) {
                    return None;
                }
                let (ty, args) = (call.b.type_of(angle), &[angle, cosine_at]);
                let sine = friendly::Name::OpenCl(OpenClStd::Sincos).lower(&mut call.with(ty, args))?;
                call.b.store_aligned(sine_at, sine);
                sine
            }
            (Self::Library(instruction), _) => friendly::Name::OpenCl(instruction).lower(call)?,
            _ => return None,
        };
        if let (Op::Call { attributes, .. }, Some(inst)) = (call.b.body[call.inst].op, result.as_inst())
            && let Some(text) = module.string_attribute(attributes, "fpbuiltin-max-error")
            && let Ok(ulps) = text.to_str_lossy().trim_end_matches('f').parse::<f32>()
        {
            call.b
                .body
                .decorate(inst, Decorated::new(Decoration::FPMaxErrorDecorationINTEL, &[ulps.to_bits()]));
        }
        Some(result)
    }
}
