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
#[inline]
pub fn stored_type(types: &Types, ty: Type) -> Type {
    if ty.is_vector() && types.scalar(ty) == Type::BOOL { types.shaped_like(ty, Type::I8) } else { ty }
}

#[inline]
pub fn to_stored(b: &mut Builder, value: Value) -> Value {
    let ty = stored_type(&b.module.types, b.type_of(value));
    b.cast(CastOp::ZExt, value, ty)
}

pub fn stored_constant(module: &Module, constant: Const) -> Const {
    let own = module.constant(constant).ty;
    let ty = stored_type(&module.types, own);
    if ty == own { constant } else { fold(module, Op::Cast(CastOp::ZExt), Flags::empty(), ty, &[constant]) }
}

/// Truncates, since a store of one `i1` leaves the rest of its byte unspecified.
#[inline]
pub fn from_stored(b: &mut Builder, value: Value, ty: Type) -> Value {
    let stored = stored_type(&b.module.types, ty);
    if stored != ty && b.type_of(value) == stored { b.cast(CastOp::Trunc, value, ty) } else { value }
}
