//! Makes a call that was written for a declaration fit the definition that has taken its place.
//!
//! ```text
//! define void @f(ptr addrspace(4) %p, %pair.b %s)
//! call @f(ptr %q, %pair.a %t)                    store %pair.a %t, %copy
//!                                                call @f(addrspacecast %q, load %pair.b %copy)
//! ```

use llspv_ir::{Body, Builder, CastOp, Edit, FuncId, Inst, Module, Op, Result, Type, Value};

use super::matching::can_be_passed;

pub fn adapt(module: &mut Module) -> Result<()> {
    module.for_each_body(|module, _, body| {
        if !body.any(|inst| callee_to_fit(module, body, inst).is_some()) {
            return Ok(());
        }
        body.rewrite(module, |b, inst| {
            Ok(callee_to_fit(module, b.body, inst).map_or(Edit::Keep, |callee| fit_call(b, inst, callee)))
        })?;
        // A handle that was cast for the declaration alone would otherwise go through memory for nothing.
        body.remove_unused(|body, inst| {
            body[inst].op == Op::Cast(CastOp::Bitcast)
                && body.type_of(module, body.operands(inst)[0]).is_handle()
        });
        Ok(())
    })
}

/// Other mismatches were in one input already, and are legalised as they would have been there.
fn callee_to_fit(module: &Module, body: &Body, call: Inst) -> Option<FuncId> {
    let callee = body.callee_through_casts(module, call)?;
    let (signature, arguments) = (module.signature(callee), &body.operands(call)[1..]);
    let given = || [body[call].ty].into_iter().chain(arguments.iter().map(|&it| body.type_of(module, it)));
    let pairs = || given().zip(module.types.parts(module.functions[callee].ty()));
    let needs_fitting = arguments.len() == signature.params.len()
        && pairs().any(|(given, wanted)| !module.types.agree(given, wanted))
        && pairs().all(|(given, wanted)| can_be_passed(module, given, wanted));
    needs_fitting.then_some(callee)
}

fn fit_call(b: &mut Builder, call: Inst, callee: FuncId) -> Edit {
    let (ty, mut arguments) = (b.body[call].ty, b.operands(call));
    for (argument, &param) in arguments[1..].iter_mut().zip(&b.module.signature(callee).params) {
        *argument = convert(b, *argument, param);
    }
    let result = b.call(callee, &arguments[1..]);
    if let Some(new) = result.as_inst() {
        b.body.pass_annotations(call, new);
    }
    Edit::replace_or_remove(ty, convert(b, result, ty))
}

fn convert(b: &mut Builder, value: Value, ty: Type) -> Value {
    let (module, from) = (b.module, b.type_of(value));
    let cast = value.as_inst().filter(|&inst| b.body[inst].op == Op::Cast(CastOp::Bitcast));
    let before_cast = cast.map(|cast| b.body.operands(cast)[0]);
    if module.types.agree(from, ty) {
        value
    } else if let Some(handle) = before_cast.filter(|&it| b.type_of(it) == ty) {
        handle
    } else if module.types.is_aggregate(ty) {
        let copy = b.local(from, module.align_of(from));
        b.store_aligned(copy, value);
        b.load_aligned(ty, copy)
    } else if from.is_handle() || ty.is_handle() {
        b.bitcast(value, ty)
    } else {
        b.cast(CastOp::AddrSpaceCast, value, ty)
    }
}
