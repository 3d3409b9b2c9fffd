//! Gives each lane of a vector of booleans a byte in memory.
//!
//! LLVM packs `<4 x i1>` into four bits, where an access chain can point at one lane. So wherever such a vector is
//! in memory, or in an array or a struct, it is a vector of bytes:
//!
//! ```text
//! OpStore %flags %v        %bytes = zext <4 x i1> %v to <4 x i8>
//!                          store <4 x i8> %bytes, ptr %flags
//! ```

use llspv_ir::{Builder, CastOp, Const, Flags, Module, Op, Type, Types, Value};

use super::fold::fold;

/// The type that holds a value of type `ty` in memory or in an aggregate.
#[inline(always)]
pub fn stored_type(types: &Types, ty: Type) -> Type {
    let has_booleans = ty.is_vector() && ty.has_ints() && types.scalar(ty) == Type::BOOL;
    if has_booleans { types.shaped_like(ty, Type::I8) } else { ty }
}

#[inline(always)]
pub fn to_stored(b: &mut Builder, value: Value) -> Value {
    let (own, types) = (b.type_of(value), &b.module.types);
    if stored_type(types, own) == own { value } else { b.zext_or_trunc(value, stored_type(types, own)) }
}

pub fn stored_constant(module: &Module, constant: Const) -> Const {
    let own = module.constant(constant).ty;
    let ty = stored_type(&module.types, own);
    if ty == own { constant } else { fold(module, Op::Cast(CastOp::ZExt), Flags::empty(), ty, &[constant]) }
}

/// Truncates, since a store of one `i1` leaves the rest of its byte unspecified.
#[inline(always)]
pub fn from_stored(b: &mut Builder, value: Value, ty: Type) -> Value {
    let stored = stored_type(&b.module.types, ty);
    if stored != ty && b.type_of(value) == stored { b.zext_or_trunc(value, ty) } else { value }
}
