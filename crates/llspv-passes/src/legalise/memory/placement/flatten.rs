//! The last resort for a module that treats address space 0 as flat memory, with the addresses of globals
//! stored, passed around or mixed with those of variables: its private pointers become generic.
//!
//! ```text
//! store ptr (addrspacecast ptr(1) @g), ptr %slot     store ptr(4) (addrspacecast ptr(1) @g), ptr(4) %slot
//! ```

use llspv_grammar::Opcode;
use llspv_ir::{
    AddressSpace, Body, CastOp, Edit, Error, FuncId, Module, Op, Result, Type, TypeKind, Value, ValueFlags,
};

use crate::legalise::functions::by_value;
use crate::legalise::functions::signatures::retype_params;

pub fn run(module: &mut Module) -> Result<()> {
    refuse_function_pointers(module)?;
    let old: Vec<(FuncId, Type, AddressSpace)> = module
        .live_functions()
        .map(|(id, function)| (id, function.ty(), module.function_space(id)))
        .collect();
    module.map_types(|module, ty| match module.types[ty] {
        TypeKind::Pointer { space: AddressSpace::PRIVATE, pointee } => {
            Some(module.types.pointer_to(pointee, AddressSpace::GENERIC))
        }
        _ => None,
    });
    old.into_iter().try_for_each(|(id, ty, space)| restore_what_is_private(module, id, ty, space))?;
    module.for_each_body(|module, _, body| copy_arguments(module, body))
}

/// A parameter that is passed by value is private, and its argument may be anywhere.
fn copy_arguments(module: &Module, body: &mut Body) -> Result<()> {
    body.rewrite(module, |b, call| {
        let Some(callee) = b.body.callee(module, call) else { return Ok(Edit::Keep) };
        let params = module.signature(callee).params.iter().enumerate();
        for ((index, &param), &argument) in params.zip(&b.operands(call)[1..]) {
            let is_variable = argument.as_inst().is_some_and(|it| matches!(b.body[it].op, Op::Alloca { .. }));
            if let Some(ty) = by_value::copied_type(module, callee, index)
                && module.types.space(param) == Some(AddressSpace::PRIVATE)
                && !is_variable
            {
                b.body.operands_mut(call)[index + 1] = by_value::copy_argument(b, call, callee, index, ty);
            }
        }
        Ok(Edit::Keep)
    })
}

/// A function's address stays private, so it cannot be called through, or combined with, a pointer that becomes generic.
fn refuse_function_pointers(module: &Module) -> Result<()> {
    let is_private_function = |operand: &Value| {
        let function = operand.as_const().and_then(|address| module.as_function(address));
        function.is_some_and(|id| module.function_space(id) == AddressSpace::PRIVATE)
    };
    for (id, body) in module.bodies() {
        let mixes_spaces = |&inst: &_| match body[inst].op {
            Op::Call { .. } => body.operands(inst)[0].as_inst().is_some(),
            Op::Store(_) | Op::Cast(CastOp::AddrSpaceCast | CastOp::PtrToInt) | Op::Spirv(_) => false,
            _ => body.operands(inst).iter().any(is_private_function),
        };
        if let Some(inst) = body.insts().find(mixes_spaces) {
            let message =
                "SPIR-V cannot have function pointers and the addresses of globals both in address space 0";
            let error = Error::unsupported(message).with_hint("put the globals in address space 1 or 2");
            return Err(module.blame(id, error.at(body[inst].pos)));
        }
    }
    Ok(())
}

/// The result of `to_private` stays private, as do `byval` parameters and those of kernels and imports.
fn restore_what_is_private(module: &mut Module, id: FuncId, old: Type, space: AddressSpace) -> Result<()> {
    let (function, mut signature) = (&module.functions[id], module.signature(id).clone());
    let is_fixed = function.is_kernel() || function.is_declaration();
    let mut old_types = module.types.parts(old);
    let old_result = old_types.next().filter(|&ty| is_fixed && module.types.is_pointer(ty));
    for (index, old) in old_types.enumerate().filter(|&(_, ty)| module.types.is_pointer(ty)) {
        if is_fixed
            || module.attributes(function.attributes).param(index).flags.contains(ValueFlags::BY_VALUE)
        {
            signature.params[index] = old;
        }
    }
    let ty =
        module.types.function(old_result.unwrap_or(signature.result), &signature.params, signature.variadic);
    module.retype_function(id, ty, space);
    module.with_body(id, |module, body| {
        retype_params(module, body, &signature.params, |b, param, _| {
            b.move_to_space(param, AddressSpace::GENERIC)
        });
        body.rewrite(module, |b, inst| {
            let (op, space) = (b.body[inst].op, b.space_of(inst.into()));
            if op != Op::Spirv(Opcode::GenericCastToPtrExplicit) || space != AddressSpace::GENERIC {
                return Ok(Edit::Keep);
            }
            let pointee = module.types.pointee(b.body[inst].ty).unwrap_or(Type::I8);
            let private =
                b.push(op, module.types.pointer_to(pointee, AddressSpace::PRIVATE), &b.operands(inst));
            Ok(Edit::Replace(b.move_to_space(private, AddressSpace::GENERIC)))
        })
    })
}
