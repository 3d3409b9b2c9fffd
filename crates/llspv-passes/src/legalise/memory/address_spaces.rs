//! Rewrites the address space casts that SPIR-V lacks. It casts only to and from the generic address space, which
//! does not include constant memory or built-in inputs, and it casts no vectors of pointers.
//!
//! ```text
//! %q = addrspacecast ptr(1) %p to ptr(3)     %0 = addrspacecast ptr(1) %p to ptr(4)
//!                                            %q = addrspacecast ptr(4) %0 to ptr(3)
//! ```

use llspv_ir::{AddressSpace, Builder, Edit, Error, Inst, Operands, Result};

use crate::legalise::context::Context;

pub fn lower(cx: Context, b: &mut Builder, inst: Inst) -> Result<Edit> {
    let (types, ty, pointer) = (&cx.module.types, b.body[inst].ty, b.body.operands(inst)[0]);
    let spaces = [b.space_of(pointer), b.space_of(inst.into())];
    if spaces[0] == spaces[1] {
        return Ok(Edit::Replace(pointer));
    }
    if cx.module.is_null_or_undefined(pointer) {
        return Ok(Edit::Replace(b.null(ty)));
    }
    if let Some(AddressSpace(apart)) = spaces.into_iter().find(|space| space.is_apart()) {
        let [from, to] = spaces.map(|space| space.0);
        let message = format!("SPIR-V cannot cast a pointer from address space {from} to address space {to}");
        return Err(Error::unsupported(message).with_hint(format_args!(
            "address space {apart} is apart from all other memory; keep the data in global memory"
        )));
    }
    let cast = |b: &mut Builder, pointer| {
        let generic = b.move_to_space(pointer, AddressSpace::GENERIC);
        b.move_to_space(generic, spaces[1])
    };
    let Some(lanes) = types.lanes(ty) else { return Ok(Edit::Replace(cast(b, pointer))) };
    let cast_lane = |lane| {
        let pointer = b.extract(pointer, lane);
        cast(b, pointer)
    };
    let lanes: Operands = (0..lanes).map(cast_lane).collect();
    Ok(Edit::Replace(b.compose(ty, &lanes)))
}
