//! The last resort for a module that treats address space 0 as flat memory, with the addresses of globals
//! stored, passed around or mixed with those of variables: its private pointers become generic.

use llspv_ir::{
    AddressSpace, Body, Const, Edit, Error, FuncId, Module, Op, Result, Type, TypeKind, ValueFlags,
};
use llspv_spirv::Opcode;

use super::super::signatures::retype_params;
use super::{ADDRESS_SPACE_CAST, used_constants};

/// `casts` give the moved globals' addresses their old types. In bodies, they are instructions by now.
pub fn if_needed(module: &mut Module, casts: Vec<Const>) -> Result<()> {
    let is_private = |ty| module.types.space(ty) == Some(AddressSpace::PRIVATE);
    let used = used_constants(module);
    let in_initialiser =
        casts.iter().any(|cast| used.contains(cast) && is_private(module.constant(*cast).ty));
    let in_body = |body: &Body| {
        body.insts().filter(|&inst| body[inst].op == ADDRESS_SPACE_CAST && is_private(body[inst].ty)).any(
            |cast| {
                module.types.space(body.type_of(module, body.operands(cast)[0])) == Some(AddressSpace::GLOBAL)
            },
        )
    };
    if !in_initialiser && !module.bodies().any(|(_, body)| in_body(body)) {
        return Ok(());
    }
    refuse_indirect_calls(module)?;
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
    old.into_iter().try_for_each(|(id, ty, space)| restore_what_is_private(module, id, ty, space))
}

fn refuse_indirect_calls(module: &Module) -> Result<()> {
    for (id, body) in module.bodies() {
        let is_indirect = |&inst: &_| {
            matches!(body[inst].op, Op::Call { .. }) && body.operands(inst)[0].as_inst().is_some()
        };
        if let Some(call) = body.insts().find(is_indirect) {
            let message =
                "SPIR-V cannot have function pointers and the addresses of globals both in address space 0";
            let error = Error::unsupported(message).with_hint("put the globals in address space 1 or 2");
            return Err(module.blame(id, error.at(body[call].pos)));
        }
    }
    Ok(())
}

/// Variables stay private, as do parameters that are variables or that another module or the host fixes.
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
            let old = b.body[inst];
            let is_private =
                matches!(old.op, Op::Alloca { .. } | Op::Spirv(Opcode::GenericCastToPtrExplicit));
            let TypeKind::Pointer { space: AddressSpace::GENERIC, pointee } = module.types[old.ty] else {
                return Ok(Edit::Keep);
            };
            if !is_private {
                return Ok(Edit::Keep);
            }
            let ty = module.types.pointer_to(pointee, AddressSpace::PRIVATE);
            let private = super::super::context::in_place_of(b, inst, old.op, ty, &b.operands(inst));
            Ok(Edit::Replace(b.move_to_space(private, AddressSpace::GENERIC)))
        })
    })
}
