//! Lowers casts and comparisons of handles (images, samplers, events and the like), which a front end may write if
//! it represents them as pointers.
//!
//! SPIR-V has no cast to or from a handle, but it can cast a pointer to one, so the bits go through a variable:
//!
//! ```text
//! %s = bitcast i64 %n to sampler     store i64 %n, %variable
//!                                    %s = load sampler, %variable
//! ```

use llspv_ir::{Builder, Edit, Inst, Op, Result, Type, Value};

use super::nulls::lacks_null;
use crate::legalise::context::Context;

pub fn lower(cx: Context, b: &mut Builder, inst: Inst) -> Result<Edit> {
    let (operands, op, ty) = (b.operands(inst), b.body[inst].op, b.body[inst].ty);
    Ok(Edit::Replace(match op {
        Op::ICmp(predicate) => {
            let [left, right] = [0, 1].map(|side| reinterpret(b, operands[side], cx.module.size_type()));
            b.icmp(predicate, left, right)
        }
        _ => reinterpret(b, operands[0], ty),
    }))
}

fn reinterpret(builder: &mut Builder, value: Value, ty: Type) -> Value {
    let module = builder.module;
    match value.as_const() {
        _ if builder.type_of(value) == ty => value,
        Some(constant) if module.is_null(constant) && !lacks_null(module, ty) => builder.null(ty),
        Some(constant) if module.is_undefined(constant) => builder.undef(ty),
        _ => builder.reinterpret_handle(value, ty),
    }
}
