//! Barriers and fences.

use llspv_grammar::{MemorySemantics, Opcode, Scope};
use llspv_ir::{Type, Value};

use super::memory_model::{lower_flags, lower_order, lower_scope, spell_flags, spell_order, spell_scope};
use super::row::Row;
use crate::calls::{Call, Class, Operation};
use crate::options::Environment;

/// The arguments, if all are integers and nothing is returned.
fn arguments<'a>(call: &Call<'a, '_>) -> Option<&'a [Value]> {
    (call.ty == Type::VOID && call.args.iter().all(|&argument| call.b.is_int(argument))).then_some(call.args)
}

fn operands<const N: usize>(operation: &Operation) -> Option<[Value; N]> {
    let operands: [Value; N] = operation.operands.try_into().ok()?;
    operands.iter().all(|&operand| operation.b.is_int(operand)).then_some(operands)
}

pub(super) fn lower(call: &mut Call, row: &Row, group: Scope, order: MemorySemantics) -> Option<Value> {
    let (flags, scope) = match *arguments(call)? {
        [flags] => (flags, call.b.i32(group as u32)),
        [flags, scope] => (flags, lower_scope(call.b, scope)),
        _ => return None,
    };
    let order = if call.b.as_int(flags) == Some(0) { 0 } else { order.bits() };
    let semantics = lower_flags(call.b, flags, call.b.i32(order));
    call.emit(row.operation(Class::Signed), Type::VOID, &[call.b.i32(group as u32), scope, semantics])
}

fn is_scope(operation: &Operation, operand: Value, scope: Scope) -> bool {
    operation.b.as_int(operand) == Some(scope as u64)
}

pub(super) fn spell(operation: &mut Operation, row: &Row, group: Scope) -> Option<Value> {
    let [execution, scope, semantics] = operands(operation)?;
    if !is_scope(operation, execution, group) {
        return None;
    }
    // Without its scope, a barrier orders memory for the group that waits at it.
    let is_implied = is_scope(operation, scope, group);
    let count = if is_implied && operation.environment() == Environment::OpenCl12 { 1 } else { 2 };
    let args = [spell_flags(operation.b, semantics), spell_scope(operation.b, scope)];
    operation.call(row.name, Type::VOID, &args[..count])
}

pub(super) fn spell_old(operation: &mut Operation, row: &Row) -> Option<Value> {
    let [execution, scope, semantics] = operands(operation)?;
    if !is_scope(operation, execution, Scope::Workgroup) {
        return None;
    }
    spell_with_flags_alone(operation, row, scope, semantics)
}

pub(super) fn lower_old_fence(call: &mut Call, order: MemorySemantics) -> Option<Value> {
    let &[flags] = arguments(call)? else { return None };
    let semantics = lower_flags(call.b, flags, call.b.i32(order.bits()));
    call.spirv(Opcode::MemoryBarrier, Type::VOID, &[call.b.i32(Scope::Workgroup as u32), semantics])
}

pub(super) fn spell_old_fence(operation: &mut Operation, row: &Row) -> Option<Value> {
    let [scope, semantics] = operands(operation)?;
    spell_with_flags_alone(operation, row, scope, semantics)
}

/// OpenCL 1.2 has no orders, and no scope but the work-group.
fn spell_with_flags_alone(
    operation: &mut Operation,
    row: &Row,
    scope: Value,
    semantics: Value,
) -> Option<Value> {
    if operation.environment() != Environment::OpenCl12 || !is_scope(operation, scope, Scope::Workgroup) {
        return None;
    }
    let flags = spell_flags(operation.b, semantics);
    operation.call(row.name, Type::VOID, &[flags])
}

pub(super) fn lower_fence(call: &mut Call) -> Option<Value> {
    let &[flags, order, scope] = arguments(call)? else { return None };
    let order = lower_order(call.b, order);
    let operands = [lower_scope(call.b, scope), lower_flags(call.b, flags, order)];
    call.spirv(Opcode::MemoryBarrier, Type::VOID, &operands)
}

pub(super) fn spell_fence(operation: &mut Operation, row: &Row) -> Option<Value> {
    let ([scope, semantics], b) = (operands(operation)?, &mut *operation.b);
    let args = [spell_flags(b, semantics), spell_order(b, semantics), spell_scope(b, scope)];
    operation.call(row.name, Type::VOID, &args)
}
