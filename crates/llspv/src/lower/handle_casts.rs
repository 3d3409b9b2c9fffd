//! Casts and comparisons of handles, which front ends that show handles as pointers feel free to write.
//!
//! SPIR-V has no cast to or from a handle, but it can cast a pointer to one, so the bits go through a variable.

use llspv_ir::{Body, Builder, Edit, Inst, Module, Op, Result, Type, Value};

pub fn run(module: &mut Module) -> Result<()> {
    if !module.types.ids().any(|ty| ty.is_handle()) {
        return Ok(());
    }
    module.for_each_body_in_parallel(|| (), |(), module, _, body| in_body(module, body))
}

fn in_body(module: &Module, body: &mut Body) -> Result<()> {
    let touches_handle = |body: &Body, inst: Inst| {
        matches!(body[inst].op, Op::Cast(_) | Op::ICmp(_))
            && (body[inst].ty.is_handle() || body.type_of(module, body.operands(inst)[0]).is_handle())
    };
    if !body.any(|inst| touches_handle(body, inst)) {
        return Ok(());
    }
    body.rewrite(module, |builder, inst| {
        if !touches_handle(builder.body, inst) {
            return Ok(Edit::Keep);
        }
        let (operands, op, ty) = (builder.operands(inst), builder.body[inst].op, builder.body[inst].ty);
        Ok(Edit::Replace(match op {
            Op::ICmp(predicate) => {
                let [left, right] =
                    [0, 1].map(|side| reinterpret(builder, operands[side], module.size_type()));
                builder.icmp(predicate, left, right)
            }
            _ => reinterpret(builder, operands[0], ty),
        }))
    })
}

fn reinterpret(builder: &mut Builder, value: Value, ty: Type) -> Value {
    let module = builder.module;
    match value.as_const() {
        _ if builder.type_of(value) == ty => value,
        Some(constant) if module.is_null(constant) => builder.null(ty),
        Some(constant) if module.is_undefined(constant) => builder.undef(ty),
        _ => builder.reinterpret_handle(value, ty),
    }
}
