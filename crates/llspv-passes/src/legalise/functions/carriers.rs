//! The *carrier* of an illegal type is the legal type in which its values are passed to functions and returned.
//!
//! ```text
//! i24              i32
//! i128             [2 x i64]
//! <5 x float>      [5 x float]
//! { i24, ptr }     { i32, ptr }
//! ```
//!
//! It depends on the type and the profile alone, so modules that are translated apart agree on it.

use llspv_ir::{Builder, CastOp, Error, Result, Type, TypeKind, Value};

use crate::legalise::context::Context;
use crate::legalise::type_facts::rounded_width;
use crate::legalise::types::bitcasts::regroup;

/// The type in which a value of type `ty` crosses a call.
pub fn carrier(cx: Context, ty: Type) -> Result<Type> {
    if cx.is_legal(ty) {
        return Ok(ty);
    }
    cx.afford(cx.facts(ty).weight as usize)?;
    let types = &cx.module.types;
    let carrier = match types[ty] {
        TypeKind::Float(_) => Type::I16,
        TypeKind::Int(bits @ ..=64) => types.int(rounded_width(bits)),
        TypeKind::Int(bits) => types.array(Type::I64, bits.div_ceil(64).into()),
        TypeKind::Vector { element, len } => types.array(carrier(cx, element)?, len.into()),
        TypeKind::Array { len: 0, .. } => types.literal_struct(&[], false),
        TypeKind::Array { element, len } => types.array(carrier(cx, element)?, len),
        _ => types.literal_struct(
            &types.parts(ty).map(|part| carrier(cx, part)).collect::<Result<Vec<_>>>()?,
            false,
        ),
    };
    if !cx.is_legal(carrier) {
        let message = "a struct is passed by value that has more members than SPIR-V allows";
        return Err(Error::unsupported(message).with_hint("pass a pointer to it"));
    }
    Ok(carrier)
}

/// Puts `value` in its carrier. An integer is extended by `extend`.
pub fn pack(b: &mut Builder, value: Value, carrier: Type, extend: CastOp) -> Value {
    let (types, ty) = (&b.module.types, b.type_of(value));
    let Some(count) = types.member_count(carrier).filter(|_| ty != carrier) else {
        let op = if types.float_kind(ty).is_some() { CastOp::Bitcast } else { extend };
        return if types.agree(ty, carrier) { value } else { b.cast(op, value, carrier) };
    };
    let parts = if let TypeKind::Int(_) = types[ty] {
        regroup(b, &[value], &vec![Type::I64; count as usize])
    } else {
        let pack_member = |index: u64| {
            let member = b.extract(value, index as u32);
            pack(b, member, types.member(carrier, index).unwrap_or(ty), CastOp::ZExt)
        };
        (0..count).map(pack_member).collect()
    };
    b.compose(carrier, &parts)
}

/// Takes a value of type `ty` out of its carrier.
pub fn unpack(b: &mut Builder, carried: Value, ty: Type) -> Value {
    let (types, carrier) = (&b.module.types, b.type_of(carried));
    let Some(count) = types.member_count(carrier).filter(|_| ty != carrier) else {
        let op = if types.float_kind(ty).is_some() { CastOp::Bitcast } else { CastOp::Trunc };
        return if types.agree(ty, carrier) { carried } else { b.cast(op, carried, ty) };
    };
    let unpack_member = |index: u64| {
        let member = b.extract(carried, index as u32);
        unpack(b, member, types.member(ty, index).unwrap_or(Type::I64))
    };
    let parts: Vec<Value> = (0..count).map(unpack_member).collect();
    if let TypeKind::Int(_) = types[ty] { regroup(b, &parts, &[ty])[0] } else { b.compose(ty, &parts) }
}
