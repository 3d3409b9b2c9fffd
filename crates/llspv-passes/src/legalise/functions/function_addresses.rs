//! SPIR-V has attributes on a function's parameters, but none on the arguments of an indirect call. So a
//! pointer to a function that needs them, to copy a struct or extend an integer, leads to a function without any
//! that calls it.

use llspv_grammar::Extension;
use llspv_ir::wrappers::forwarding_body;
use llspv_ir::{Attrs, FuncId, Linkage, Module, Op, Result, ValueFlags};
use rustc_hash::FxHashMap;

use crate::legalise::memory::placement::used_constants;
use crate::{Changed, Invariants, Pass, Session};

pub const PASS: Pass = Pass {
    name: "function-addresses",
    needs: Invariants::all_of(&[Invariants::EXTENSIONS_CHOSEN, Invariants::NO_ALIASES]),
    leaves: Invariants::NONE,
    run,
};

const CHANGE_THE_CALL: ValueFlags =
    ValueFlags::TYPED.union(ValueFlags::ZERO_EXTEND).union(ValueFlags::SIGN_EXTEND);

fn run(module: &mut Module, session: &mut Session) -> Result<Changed> {
    if !session.profile.allows(Extension::IntelFunctionPointers) {
        return Ok(Changed::No);
    }
    let needs_attributes = |&id: &FuncId| {
        let function = &module.functions[id];
        let mut params = module.attributes(function.attributes).params.iter();
        !function.is_kernel()
            && !module.signature(id).variadic
            && params.any(|param| param.flags.intersects(CHANGE_THE_CALL))
    };
    let mut functions: Vec<FuncId> =
        module.live_functions().map(|(id, _)| id).filter(needs_attributes).collect();
    if !functions.is_empty() {
        let used = used_constants(module);
        functions.retain(|&id| used.contains(&module.functions[id].address()));
    }
    if functions.is_empty() {
        return Ok(Changed::No);
    }
    let pairs: Vec<(FuncId, FuncId)> =
        functions.into_iter().map(|id| (id, declare_stand_in(module, id))).collect();
    let address = |id: FuncId| module.functions[id].address();
    let stand_ins: FxHashMap<_, _> =
        pairs.iter().map(|&(id, stand_in)| (address(id), address(stand_in))).collect();
    let originals: FxHashMap<_, _> = pairs.iter().map(|&(id, stand_in)| (stand_in, address(id))).collect();
    module.map_constants(|_, constant| stand_ins.get(&constant).copied());
    module.for_each_body(|module, _, body| {
        for call in body.insts().filter(|&inst| matches!(body[inst].op, Op::Call { .. })).collect::<Vec<_>>()
        {
            if let Some(&original) = body.callee(module, call).and_then(|callee| originals.get(&callee)) {
                body.operands_mut(call)[0] = original.into();
            }
        }
        Ok(())
    })?;
    for (id, stand_in) in pairs {
        module.set_body(stand_in, forwarding_body(module, id));
    }
    Ok(Changed::Yes)
}

fn declare_stand_in(module: &mut Module, id: FuncId) -> FuncId {
    let (ty, pos) = (module.functions[id].ty(), module.functions[id].pos);
    let name = module.strings.intern([module.function_name(id), &b".indirect"[..]].concat());
    let stand_in = module.add_function(name, ty, Attrs::NONE);
    module.retype_function(stand_in, ty, module.function_space(id));
    (module.functions[stand_in].linkage, module.functions[stand_in].pos) = (Linkage::Internal, pos);
    stand_in
}
