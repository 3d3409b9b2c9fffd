//! Gives functions parameters and results of legal types. An illegal type is replaced by its *carrier*: the next
//! native integer for an odd one, and an array or struct of carriers for anything larger (see `carriers.rs`).
//!
//! ```text
//! define void @f(i24 %x) {     define void @f(i32 %x) {
//!                                %0 = trunc i32 %x to i24
//!   use %x                       use %0
//! ```
//!
//! Calls and returns are brought into line later, by [`calls`](super::calls).

use llspv_ir::{
    Access, AddressSpace, Attrs, Body, Builder, FuncId, Inst, Module, Op, Result, Type, Value,
    ValueAttributes, ValueFlags,
};

use super::carriers::{carrier, unpack};
use crate::legalise::context::{Context, Rules, Shared};
use crate::legalise::memory::stored_form::variable_type;
use crate::{Changed, Invariants, Pass, Session};

pub const PASS: Pass = Pass {
    name: "signatures",
    needs: Invariants::all_of(&[Invariants::DATA_PLACED, Invariants::NO_CALLED_KERNELS]),
    leaves: Invariants::LEGAL_SIGNATURES,
    run,
};

fn run(module: &mut Module, session: &mut Session) -> Result<Changed> {
    let shared = Shared::new(module, session);
    let rules = &Rules::new(&shared);
    let mut changed = Changed::No;
    for id in module.functions.ids() {
        let (cx, function, signature) = (rules.on(module), &module.functions[id], module.signature(id));
        let types_are_legal = signature.params.iter().chain([&signature.result]).all(|&ty| cx.is_legal(ty));
        let is_legal = types_are_legal && are_legal(cx, function.attributes);
        if !function.removed && !is_legal {
            changed = Changed::Yes;
            legalise(module, rules, id).map_err(|error| module.blame(id, error))?;
        }
    }
    Ok(changed)
}

fn legalise(module: &mut Module, rules: &Rules, id: FuncId) -> Result<()> {
    let (cx, old) = (rules.on(module), module.signature(id).clone());
    let mut attributes = module.attributes(module.functions[id].attributes).clone();
    let mut params = old.params.iter().map(|&ty| carrier(cx, ty)).collect::<Result<Vec<_>>>()?;
    for (index, (param, &ty)) in params.iter_mut().zip(&old.params).enumerate() {
        // The host passes a kernel the bytes that the value has in memory, as it does for a struct.
        if module.functions[id].is_kernel() && *param != ty && module.types.is_aggregate(*param) {
            *param = module.types.pointer(AddressSpace::PRIVATE);
            *attributes.param_mut(index) = ValueAttributes {
                flags: ValueFlags::BY_VALUE,
                pointee: Some(ty),
                ..ValueAttributes::default()
            };
        }
    }
    let result = carrier(cx, old.result)?;
    module.functions[id].attributes =
        legal_attributes(cx, module.intern_attributes(attributes), result, &params)?;
    module.retype_function(
        id,
        module.types.function(result, &params, old.variadic),
        module.function_space(id),
    );
    let restore_params = |cx: Context, body: &mut Body| {
        let illegal = old.params.iter().filter(|&&ty| !cx.is_legal(ty));
        cx.afford(illegal.map(|&ty| cx.facts(ty).weight as usize).sum())?;
        retype_params(cx.module, body, &params, |b, param, ty| {
            match cx.module.types.is_pointer(b.type_of(param)) {
                true => b.push(Op::Load(Access::plain(None)), ty, &[param]),
                false => unpack(b, param, ty),
            }
        });
        Ok(())
    };
    module.with_body(id, |module, body| rules.within_budget(module, id, body, restore_params))
}

/// Changes the types of a body's parameters. `restore` gives their users a value of the old type.
pub fn retype_params(
    module: &Module,
    body: &mut Body,
    types: &[Type],
    restore: impl Fn(&mut Builder, Value, Type) -> Value,
) {
    let users: Vec<Inst> = body.insts().collect();
    let restored: Vec<Value> = body.at_entry(module, |b| {
        let retype = |(param, &new): (Inst, &Type)| match std::mem::replace(&mut b.body[param].ty, new) {
            old if module.types.agree(old, new) => param.into(),
            old => restore(b, param.into(), old),
        };
        (0..types.len()).map(Inst::new).zip(types).map(retype).collect()
    });
    for user in users {
        for operand in body.operands_mut(user) {
            *operand =
                operand.as_inst().and_then(|inst| restored.get(inst.index()).copied()).unwrap_or(*operand);
        }
    }
}

/// Whether the attributes name only types that can be in memory.
pub fn are_legal(cx: Context, attributes: Attrs) -> bool {
    let params = &cx.module.attributes(attributes).params;
    params.iter().filter_map(|param| param.pointee).all(|ty| cx.facts(ty).storable)
}

/// The attributes for a function or call that now has these types.
pub fn legal_attributes(cx: Context, attributes: Attrs, result: Type, params: &[Type]) -> Result<Attrs> {
    let mut list = cx.module.attributes(attributes).clone();
    for (value, &ty) in
        std::iter::once(&mut list.result).chain(&mut list.params).zip([result].iter().chain(params))
    {
        if cx.module.types.is_aggregate(ty) {
            value.flags -= ValueFlags::EXTENDED;
        }
        match value.pointee.filter(|&pointee| !cx.facts(pointee).storable) {
            Some(pointee) if value.flags.intersects(ValueFlags::TYPED) => {
                value.pointee = Some(variable_type(cx, pointee)?);
                value.align.get_or_insert(cx.module.align_of(pointee));
            }
            Some(_) => value.pointee = None,
            None => {}
        }
    }
    Ok(cx.module.intern_attributes(list))
}
