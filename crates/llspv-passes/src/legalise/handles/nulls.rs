//! Replaces null images, samplers and pipes, which SPIR-V lacks, though a struct that holds one may well be
//! cleared.
//!
//! ```text
//! store sampler zeroinitializer, %p     store sampler bitcast (i64 0), %p
//! ```
//!
//! The cast is later [done through a variable](super::casts).

use llspv_ir::{CastOp, Const, ConstKind, Flags, Module, Op, Result, Type};
use rustc_hash::FxHashMap;

use crate::{Changed, Invariants, Pass, Session};

pub const PASS: Pass =
    Pass { name: "null-handles", needs: Invariants::NONE, leaves: Invariants::NO_NULL_HANDLES, run };

pub fn lacks_null(module: &Module, ty: Type) -> bool {
    const WITH_NULL: [&str; 7] =
        ["Event", "DeviceEvent", "ReserveId", "Queue", "CooperativeMatrixKHR", "Float", "Vector"];
    let name =
        module.types.as_target(ty).and_then(|target| module.strings[target.name].strip_prefix(b"spirv."));
    name.is_some_and(|name| !WITH_NULL.iter().any(|known| known.as_bytes() == name))
}

fn run(module: &mut Module, _: &mut Session) -> Result<Changed> {
    if !module.types.ids().any(|ty| lacks_null(module, ty) || module.types.is_opaque(ty)) {
        return Ok(Changed::No);
    }
    let (mut zeros, mut changes) = (FxHashMap::default(), FxHashMap::default());
    for constant in (0..module.constant_count()).map(Const::new) {
        if module.constant(constant).kind == ConstKind::Null {
            let spelled = zero(module, module.constant(constant).ty, &mut zeros)?;
            changes.extend(spelled.map(|spelled| (constant, spelled)));
        }
    }
    if !changes.is_empty() {
        module.map_constants(|_, constant| changes.get(&constant).copied());
    }
    Ok(Changed::Yes)
}

/// `None` if `OpConstantNull` will do.
pub fn zero(module: &Module, ty: Type, known: &mut FxHashMap<Type, Option<Const>>) -> Result<Option<Const>> {
    // It has no null either, and no bits to clear.
    if module.types.is_opaque(ty) {
        return Ok(Some(module.undef(ty)));
    }
    if !module.types.is_aggregate(ty) {
        let cast =
            || module.expr(Op::Cast(CastOp::Bitcast), Flags::empty(), ty, &[module.null(module.size_type())]);
        return Ok(lacks_null(module, ty).then(cast));
    }
    if let Some(&spelled) = known.get(&ty) {
        return Ok(spelled);
    }
    let parts: Vec<_> =
        module.types.parts(ty).map(|part| Ok((part, zero(module, part, known)?))).collect::<Result<_>>()?;
    let mut spelled = None;
    if parts.iter().any(|(_, zero)| zero.is_some()) {
        let count = module.types.member_count(ty).map_or(0, |count| count as usize);
        module.afford_expansion(count)?;
        let members = parts.iter().map(|&(part, zero)| zero.unwrap_or_else(|| module.null(part)));
        spelled = Some(module.aggregate(ty, members.cycle().take(count).collect::<Vec<_>>()));
    }
    known.insert(ty, spelled);
    Ok(spelled)
}
