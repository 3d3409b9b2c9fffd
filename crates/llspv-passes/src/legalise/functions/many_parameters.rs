//! SPIR-V's universal limits allow a function 255 parameters. One that has more takes the first 254, and the rest in a struct:
//!
//! ```llvm
//! call void @f(i32 %a0, …, i32 %a253, i32 %a254, ptr %a255)
//! ; becomes
//! call void @f(i32 %a0, …, i32 %a253, { i32, ptr } %rest)
//! ```
//!
//! The new signature depends on the old one alone, so an import, its export and a call through a pointer agree. A
//! kernel keeps its parameters, since the host sets them by number.

use llspv_grammar::Extension;
use llspv_ir::{
    Align, Attrs, Body, Builder, ConstKind, Edit, FuncId, FunctionFlags, Inst, Module, Op, Result, Type,
    Value, ValueAttributes, ValueFlags,
};

use crate::{Changed, Invariants, Pass, Session};

pub const PASS: Pass = Pass {
    name: "many-parameters",
    needs: Invariants::all_of(&[
        Invariants::DATA_PLACED,
        Invariants::NO_CALLED_KERNELS,
        Invariants::NO_TRAPS,
    ]),
    leaves: Invariants::NONE,
    run,
};

pub const MOST_PARAMETERS: usize = 255;
const KEPT: usize = MOST_PARAMETERS - 1;

fn run(module: &mut Module, session: &mut Session) -> Result<Changed> {
    let profile = &session.profile;
    let is_long =
        |id: FuncId| !module.functions[id].is_kernel() && module.signature(id).params.len() > MOST_PARAMETERS;
    let long: Vec<FuncId> = module.live_functions().map(|(id, _)| id).filter(|&id| is_long(id)).collect();
    // A call through a pointer may be long though no function here is.
    if long.is_empty() && !profile.allows(Extension::IntelFunctionPointers) {
        return Ok(Changed::No);
    }
    let callers = module.functions_where(|body| body.any(|inst| is_long_call(module, body, inst)));
    for id in callers {
        module.with_body(id, |module, body| body.rewrite(module, |b, inst| Ok(pack_arguments(b, inst))))?;
    }
    long.into_iter().try_for_each(|id| shorten(module, id))?;
    Ok(Changed::Yes)
}

fn is_long_call(module: &Module, body: &Body, inst: Inst) -> bool {
    let (Op::Call { .. }, [callee, arguments @ ..]) = (body[inst].op, body.operands(inst)) else {
        return false;
    };
    arguments.len() > MOST_PARAMETERS
        && match callee.as_const().map(|callee| &module.constant(module.strip_casts(callee)).kind) {
            Some(&ConstKind::Function(id)) => module.signature(id).params.len() > MOST_PARAMETERS,
            Some(ConstKind::InlineAsm(_)) => false,
            _ => true,
        }
}

/// The struct for values of these types. Its pointers have no pointees, on which two modules might disagree.
fn struct_of(module: &Module, types: impl Iterator<Item = Type>) -> Type {
    let members: Vec<Type> = types.map(|ty| module.types.without_pointee(ty)).collect();
    module.types.literal_struct(&members, false)
}

/// Drops `readnone` too: the function now reads memory if a parameter that went into the struct was `byval`.
fn shortened_attributes(module: &Module, attributes: Attrs) -> Attrs {
    module.edit_attributes(attributes, |list| {
        list.params.truncate(KEPT);
        list.function -= FunctionFlags::READ_NONE;
    })
}

fn pack_arguments(b: &mut Builder, call: Inst) -> Edit {
    let module = b.module;
    if let Op::Call { convention, attributes } = b.body[call].op
        && is_long_call(module, b.body, call)
    {
        let mut operands = b.operands(call);
        let rest: Vec<Value> = operands.drain(1 + KEPT..).collect();
        let ty = struct_of(module, rest.iter().map(|&argument| b.type_of(argument)));
        let members: Vec<Value> = rest
            .into_iter()
            .zip(module.types.parts(ty))
            .map(|(argument, ty)| b.bitcast(argument, ty))
            .collect();
        operands.push(b.compose(ty, &members));
        b.body.set_operands(call, &operands);
        b.body[call].op = Op::Call { convention, attributes: shortened_attributes(module, attributes) };
    }
    Edit::Keep
}

fn shorten(module: &mut Module, id: FuncId) -> Result<()> {
    let (old, old_attributes) = (module.signature(id).clone(), module.functions[id].attributes);
    let rest = struct_of(module, old.params[KEPT..].iter().copied());
    let ty = module.types.function(old.result, &[&old.params[..KEPT], &[rest]].concat(), old.variadic);
    module.retype_function(id, ty, module.function_space(id));
    module.functions[id].attributes = shortened_attributes(module, old_attributes);
    module.functions[id].param_decorations.retain(|&(index, _)| (index as usize) < KEPT);
    module.with_body(id, |module, body| {
        let users: Vec<Inst> = body.insts().collect();
        let whole = Inst::new(KEPT);
        body.truncate_params(MOST_PARAMETERS);
        body[whole].ty = rest;
        body.set_name(whole, b"rest");
        let members: Vec<Value> = body.at_entry(module, |b| {
            let unpack = |index: usize| {
                let member = b.extract(whole.into(), (index - KEPT) as u32);
                let own = copied_if_by_value(b, member, module.attributes(old_attributes).param(index));
                b.bitcast(own, old.params[index])
            };
            (KEPT..old.params.len()).map(unpack).collect()
        });
        let member_for = |value: Value| members.get(value.as_inst()?.index().checked_sub(KEPT)?).copied();
        for user in users {
            body.operands_mut(user)
                .iter_mut()
                .for_each(|operand| *operand = member_for(*operand).unwrap_or(*operand));
        }
        Ok(())
    })
}

/// A member of a struct has no attributes, so the function makes the copy that `byval` asks for.
fn copied_if_by_value(b: &mut Builder, pointer: Value, attributes: ValueAttributes) -> Value {
    let Some(ty) = attributes.pointee.filter(|_| attributes.flags.contains(ValueFlags::BY_VALUE)) else {
        return pointer;
    };
    let align = attributes.align.unwrap_or(b.module.align_of(ty));
    let (copy, size) = (b.local(ty, align), b.int(b.module.size_type(), b.module.size_of(ty)));
    b.push(Op::MemCopy { target: align, source: Align::ONE }, Type::VOID, &[copy, pointer, size]);
    b.move_to_space(copy, b.space_of(pointer))
}
