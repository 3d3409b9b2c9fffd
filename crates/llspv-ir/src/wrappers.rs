//! Functions that only pass their arguments on to another.

use crate::{Body, Builder, CallingConvention, FuncId, Inst, Kinds, Linkage, Module, Op, Operands, Result};
use rustc_hash::FxHashMap;

/// Neither SPIR-V nor recent LLVM lets a kernel be called. One that is gives its body to a function, which its callers
/// and it itself then call. The function's name is the kernel's, between the two parts of `affixes`. False if no kernel is
/// called.
pub fn separate_called_kernels(module: &mut Module, affixes: [&str; 2]) -> Result<bool> {
    if !module.live_functions().any(|(_, function)| function.is_kernel()) {
        return Ok(false);
    }
    let mut calls: Vec<(FuncId, Inst, FuncId)> = Vec::new();
    for (caller, body) in module.bodies() {
        let kernel =
            |call| body.callee_through_casts(module, call).filter(|&id| module.functions[id].is_kernel());
        if body.call_like().iter().any(|&call| kernel(call).is_some()) {
            calls.extend(body.insts_of(Kinds::CALL).filter_map(|call| Some((caller, call, kernel(call)?))));
        }
    }
    let mut inner_of: FxHashMap<FuncId, FuncId> = FxHashMap::default();
    for &(_, _, kernel) in &calls {
        inner_of.entry(kernel).or_insert_with(|| separate_body(module, kernel, affixes));
    }
    for (caller, call, kernel) in calls {
        module.with_body(inner_of.get(&caller).copied().unwrap_or(caller), |module, body| {
            body.operands_mut(call)[0] = module.functions[inner_of[&kernel]].address().into();
            if let Op::Call { convention, .. } = &mut body[call].op {
                *convention = CallingConvention::Function;
            }
            Ok(())
        })?;
    }
    Ok(!inner_of.is_empty())
}

/// The function to call in place of `kernel`.
fn separate_body(module: &mut Module, kernel: FuncId, affixes: [&str; 2]) -> FuncId {
    if module.functions[kernel].is_declaration() {
        module.functions[kernel].convention = CallingConvention::Function;
        module.functions[kernel].modes.clear();
        return kernel;
    }
    let inner = move_body(module, kernel, affixes);
    let wrapper = forwarding_body(module, inner);
    module.set_body(kernel, wrapper);
    inner
}

/// Gives the body of a function, with its debug information, to a new internal one. The caller must give the old
/// function another.
pub fn move_body(module: &mut Module, old: FuncId, [prefix, suffix]: [&str; 2]) -> FuncId {
    let name =
        module.strings.intern([prefix.as_bytes(), module.function_name(old), suffix.as_bytes()].concat());
    let inner = module.add_function(name, module.functions[old].ty(), module.functions[old].attributes);
    let body = module.body_mut(old).map(std::mem::take).unwrap_or_default();
    module.set_body(inner, body);
    let (debug, pos) = (module.strings.intern("dbg"), module.functions[old].pos);
    let subprogram = module.functions[old].attachments.extract_if(.., |it| it.kind == debug).collect();
    let function = &mut module.functions[inner];
    (function.linkage, function.attachments, function.pos) = (Linkage::Internal, subprogram, pos);
    inner
}

/// A body that passes its parameters on to `callee`, and returns what that does.
pub fn forwarding_body(module: &Module, callee: FuncId) -> Body {
    let signature = module.signature(callee);
    let mut body = Body::new(&signature.params);
    if let Some(inner) = module.body(callee) {
        inner.params().for_each(|param| body.set_name(param, inner.name(param)));
    }
    let arguments: Operands = body.params().map(Into::into).collect();
    let mut b = Builder::new(module, &mut body);
    b.pos = module.functions[callee].pos;
    let result = b.call(callee, &arguments);
    b.ret_result(result);
    drop(b);
    body
}
