//! SPIR-V casts pointers only to and from the generic address space, of which constant memory is no part.

use llspv_ir::{AddressSpace, Builder, CastOp, Edit, Error, Inst, Module, Result, Type};

use super::context::Context;

pub fn is_legal(module: &Module, from: Type, to: Type) -> bool {
    let spaces = [from, to].map(|ty| module.types.space(ty).unwrap_or_default());
    spaces[0] != spaces[1]
        && spaces.contains(&AddressSpace::GENERIC)
        && !spaces.contains(&AddressSpace::CONSTANT)
}

pub fn lower(cx: Context, b: &mut Builder, inst: Inst) -> Result<Edit> {
    let (types, ty, pointer) = (&cx.module.types, b.body[inst].ty, b.body.operands(inst)[0]);
    let spaces = [b.space_of(pointer), b.space_of(inst.into())];
    if spaces[0] == spaces[1] {
        return Ok(Edit::Replace(pointer));
    }
    if pointer.as_const().is_some_and(|it| cx.module.is_null(it) || cx.module.is_undefined(it)) {
        return Ok(Edit::Replace(b.null(ty)));
    }
    if spaces.contains(&AddressSpace::CONSTANT) {
        let [from, to] = spaces.map(|space| space.0);
        let message = format!("SPIR-V cannot cast a pointer from address space {from} to address space {to}");
        return Err(Error::unsupported(message).with_hint(
            "constant memory (address space 2) is apart from all other; keep the data in global memory",
        ));
    }
    let pointee = types.pointee(types.scalar(ty)).unwrap_or(Type::I8);
    let generic = types.shaped_like(ty, types.pointer_to(pointee, AddressSpace::GENERIC));
    let generic = b.cast(CastOp::AddrSpaceCast, pointer, generic);
    Ok(Edit::Replace(b.cast(CastOp::AddrSpaceCast, generic, ty)))
}
