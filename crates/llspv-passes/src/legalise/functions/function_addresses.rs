//! Makes a pointer to a function with `byval`, `sret`, `signext` or `zeroext` point to a thunk without them.
//!
//! ```text
//! store ptr @f, %slot     store ptr @f.indirect, %slot
//!                         define internal void @f.indirect(i8 %x) { call @f(i8 signext %x) }
//! ```
//!
//! SPIR-V has attributes on a function's parameters but none on the arguments of an indirect call, so the caller
//! and the callee would otherwise disagree on how an argument is passed.

use llspv_grammar::Extension;
use llspv_ir::wrappers::forwarding_body;
use llspv_ir::{Attrs, FuncId, Linkage, Module, Op, Result, ValueFlags};
use rustc_hash::FxHashMap;

use crate::legalise::used_constants::used_constants;
use crate::{Changed, Invariants, Pass, Session};

pub const PASS: Pass = Pass {
    name: "function-addresses",
    needs: Invariants::all_of(&[Invariants::EXTENSIONS_CHOSEN, Invariants::NO_ALIASES]),
    leaves: Invariants::NONE,
    run,
};

const ABI_ATTRIBUTES: ValueFlags = ValueFlags::TYPED.union(ValueFlags::EXTENDED);

fn run(module: &mut Module, session: &mut Session) -> Result<Changed> {
    if !session.profile.allows(Extension::IntelFunctionPointers) {
        return Ok(Changed::No);
    }
    let needs_attributes = |&id: &FuncId| {
        let function = &module.functions[id];
        let mut params = module.attributes(function.attributes).params.iter();
        !function.is_kernel()
            && !module.signature(id).variadic
            && params.any(|param| param.flags.intersects(ABI_ATTRIBUTES))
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
        functions.into_iter().map(|id| (id, declare_thunk(module, id))).collect();
    let address = |id: FuncId| module.functions[id].address();
    let thunks: FxHashMap<_, _> = pairs.iter().map(|&(id, thunk)| (address(id), address(thunk))).collect();
    let originals: FxHashMap<_, _> = pairs.iter().map(|&(id, thunk)| (thunk, address(id))).collect();
    module.map_constants(|_, constant| thunks.get(&constant).copied());
    module.for_each_body(|module, _, body| {
        for call in body.insts().filter(|&inst| matches!(body[inst].op, Op::Call { .. })).collect::<Vec<_>>()
        {
            if let Some(&original) = body.callee(module, call).and_then(|callee| originals.get(&callee)) {
                body.operands_mut(call)[0] = original.into();
            }
        }
        Ok(())
    })?;
    for (id, thunk) in pairs {
        module.set_body(thunk, forwarding_body(module, id));
    }
    Ok(Changed::Yes)
}

fn declare_thunk(module: &mut Module, id: FuncId) -> FuncId {
    let (ty, pos) = (module.functions[id].ty(), module.functions[id].pos);
    let name = module.strings.intern([module.function_name(id), &b".indirect"[..]].concat());
    let thunk = module.add_function(name, ty, Attrs::NONE);
    module.retype_function(thunk, ty, module.function_space(id));
    (module.functions[thunk].linkage, module.functions[thunk].pos) = (Linkage::Internal, pos);
    thunk
}
