//! Relational functions. OpenCL C answers in integers, and SPIR-V in booleans.

use llspv_ir::{IntPredicate, Module, Type, Value};

use super::row::Row;
use crate::calls::{Call, Class, Operation};
use crate::values::{BuilderExt, TypesExt};

pub(super) fn lower(call: &mut Call, row: &Row, operands: usize) -> Option<Value> {
    let (types, first) = (&call.b.module.types, *call.args.first()?);
    let ty = call.b.type_of(first);
    let fits = call.args.len() == operands
        && call.args.iter().all(|&argument| call.b.type_of(argument) == ty)
        && types.has_floats(ty)
        && types.int_bits(call.ty).is_some()
        && types.lanes(call.ty) == types.lanes(ty);
    if !fits {
        return None;
    }
    let holds = call.emit(row.operation(Class::Float), call.b.bools_like(first), call.args)?;
    Some(call.b.widen_bool(holds, call.ty))
}

pub(super) fn spell(operation: &mut Operation, row: &Row) -> Option<Value> {
    let &[value] = operation.operands else { return None };
    let (module, ty) = (operation.b.module, operation.b.type_of(value));
    if !module.types.has_floats(ty) || operation.ty != operation.b.bools_like(value) {
        return None;
    }
    let answer = operation.call(row.name, answer_type(module, ty), &[value.into()])?;
    Some(operation.b.to_bool(answer))
}

fn answer_type(module: &Module, ty: Type) -> Type {
    if ty.is_vector() { module.bits_type(ty) } else { Type::I32 }
}

/// `any` and `all` look at sign bits.
pub(super) fn lower_sign_bits(call: &mut Call, row: &Row) -> Option<Value> {
    let &[value] = call.args else { return None };
    let (types, ty) = (&call.b.module.types, call.b.type_of(value));
    if !types.has_ints(ty) || !types.is_int(call.ty) {
        return None;
    }
    let mut holds = call.b.icmp_int(IntPredicate::Slt, value, 0);
    if types.lanes(ty).is_some() {
        holds = call.emit(row.operation(Class::Signed), Type::BOOL, &[holds])?;
    }
    Some(call.b.widen_bool(holds, call.ty))
}

pub(super) fn spell_sign_bits(operation: &mut Operation, row: &Row) -> Option<Value> {
    let &[bools] = operation.operands else { return None };
    let (types, ty) = (&operation.b.module.types, operation.b.type_of(bools));
    if types.scalar(ty) != Type::BOOL || operation.ty != Type::BOOL {
        return None;
    }
    let bytes = operation.b.widen_bool(bools, types.vector(Type::I8, types.lanes(ty)?));
    let answer = operation.call(row.name, Type::I32, &[bytes.into()])?;
    Some(operation.b.to_bool(answer))
}
