//! The atomic functions of OpenCL 1.2 (`atomic_add`, `atom_add`) and those of C11 (`atomic_fetch_add`).

use llspv_grammar::Opcode::{self, *};
use llspv_grammar::{MemorySemantics, Scope};
use llspv_ir::{AddressSpace, Builder, IntPredicate, Op, Operands, Ordering, SyncScope, Type, Value};

use super::memory_model::{lower_order, lower_scope, spell_order, spell_scope};
use super::row::Row;
use crate::calls::{Arg, Args, Call, Class, Operation, Style};
use crate::options::Environment;
use crate::values::{BuilderExt, TypesExt};

/// How many values an instruction takes, after its pointer, scope and semantics.
fn value_count(opcode: Opcode) -> usize {
    match opcode {
        AtomicLoad | AtomicIIncrement | AtomicIDecrement | AtomicFlagTestAndSet | AtomicFlagClear => 0,
        AtomicCompareExchange | AtomicCompareExchangeWeak => 2,
        _ => 1,
    }
}

/// Those values. An exchange that compares has two semantics before them.
fn values_among(opcode: Opcode, operands: &[Value]) -> Option<&[Value]> {
    operands.get(2 + value_count(opcode).max(1)..)
}

fn result_type(opcode: Opcode, object: Type) -> Type {
    match opcode {
        AtomicStore | AtomicFlagClear => Type::VOID,
        AtomicFlagTestAndSet => Type::BOOL,
        _ => object,
    }
}

/// The type in memory, as the instruction's values or else its result have it.
fn stated_object(b: &Builder, opcode: Opcode, result: Type, values: &[Value]) -> Type {
    match opcode {
        AtomicFlagTestAndSet | AtomicFlagClear => Type::I32,
        _ => values.first().map_or(result, |&value| b.type_of(value)),
    }
}

/// The type in memory, if it and the other types are right for the instruction.
fn object_type(b: &Builder, opcode: Opcode, result: Type, pointer: Value, values: &[Value]) -> Option<Type> {
    let ty = stated_object(b, opcode, result, values);
    let is_float = matches!(ty, Type::HALF | Type::FLOAT | Type::DOUBLE);
    let is_right_kind = match opcode {
        AtomicLoad | AtomicStore | AtomicExchange => is_float || b.module.types.is_int(ty),
        AtomicFAddEXT | AtomicFMinEXT | AtomicFMaxEXT => is_float,
        _ => b.module.types.is_int(ty),
    };
    let fits = is_right_kind
        && result == result_type(opcode, ty)
        && b.is_pointer(pointer)
        && !b.space_of(pointer).is_read_only()
        && values.len() == value_count(opcode)
        && values.iter().all(|&value| b.type_of(value) == ty);
    fits.then_some(ty)
}

/// Whether these are the types of an atomic instruction's result and operands.
pub(crate) fn fits(b: &Builder, opcode: Opcode, result: Type, operands: &[Value]) -> bool {
    values_among(opcode, operands)
        .is_some_and(|values| object_type(b, opcode, result, operands[0], values).is_some())
}

/// As [`fits`], but on any object that the operation makes sense for. Extensions and other producers have atomics on
/// vectors, on `bfloat` and on pointers.
pub(crate) fn is_coherent(b: &Builder, opcode: Opcode, result: Type, operands: &[Value]) -> bool {
    let Some(values) = values_among(opcode, operands) else { return false };
    let (types, ty) = (&b.module.types, stated_object(b, opcode, result, values));
    let is_right_kind = match opcode {
        AtomicLoad | AtomicStore | AtomicExchange => ty.has_ints() || ty.has_floats() || types.is_pointer(ty),
        AtomicCompareExchange | AtomicCompareExchangeWeak => types.is_int(ty) || types.is_pointer(ty),
        AtomicFAddEXT | AtomicFMinEXT | AtomicFMaxEXT => ty.has_floats(),
        _ => types.is_int(ty),
    };
    is_right_kind
        && b.is_pointer(operands[0])
        && types.agree(result, result_type(opcode, ty))
        && values.iter().all(|&value| types.agree(b.type_of(value), ty))
}

fn opcode_of(row: &Row, class: Class) -> Option<Opcode> {
    if let Op::Spirv(opcode) = row.operation(class) { Some(opcode) } else { None }
}

fn emit(
    call: &mut Call,
    opcode: Opcode,
    pointer: Value,
    ordering: &[Value],
    values: &[Value],
) -> Option<Value> {
    let ty = object_type(call.b, opcode, call.ty, pointer, values)?;
    let operands: Operands =
        [call.b.point_to(pointer, ty)].iter().chain(ordering).chain(values).copied().collect();
    call.spirv(opcode, call.ty, &operands)
}

pub(super) fn lower_old(call: &mut Call, row: &Row, infix: &str) -> Option<Value> {
    let (&pointer, values) = call.args.split_first().filter(|_| matches!(infix, "" | "ic"))?;
    let opcode = opcode_of(row, call.class(0, Type::I32))?;
    let scope =
        if call.b.space_of(pointer) == AddressSpace::LOCAL { Scope::Workgroup } else { Scope::Device };
    let (scope, relaxed) = (call.b.i32(scope as u32), call.b.i32(0));
    match *values {
        [expected, new] => emit(call, opcode, pointer, &[scope, relaxed, relaxed], &[new, expected]),
        _ => emit(call, opcode, pointer, &[scope, relaxed], values),
    }
}

/// The scope and then the `orders` semantics that a call's last arguments state, or the defaults.
fn lower_ordering(call: &mut Call, infix: &str, orders: usize, stated: &[Value]) -> Option<Operands> {
    if !stated.iter().all(|&argument| call.b.is_int(argument)) {
        return None;
    }
    let mut ordering = Operands::from_slice(&[call.b.i32(Scope::Device as u32)]);
    match (infix, stated.split_at_checked(orders)) {
        ("", _) if stated.is_empty() => {
            ordering.resize(1 + orders, call.b.i32(MemorySemantics::SEQUENTIALLY_CONSISTENT.bits()));
        }
        ("_explicit", Some((orders, scope @ ([] | [_])))) => {
            ordering.extend(orders.iter().map(|&order| lower_order(call.b, order)));
            if let &[scope] = scope {
                ordering[0] = lower_scope(call.b, scope);
            }
        }
        _ => return None,
    }
    Some(ordering)
}

pub(super) fn lower(call: &mut Call, row: &Row, infix: &str) -> Option<Value> {
    let (&pointer, rest) = call.args.split_first()?;
    let opcode = opcode_of(row, call.class(0, call.ty))?;
    let (values, stated) = rest.split_at_checked(value_count(opcode))?;
    let ordering = lower_ordering(call, infix, 1, stated)?;
    match (opcode, values) {
        (AtomicISub, &[value]) if call.b.module.types.has_floats(call.b.type_of(value)) => {
            let negated = call.b.push(Op::FNeg, call.b.type_of(value), &[value]);
            emit(call, AtomicFAddEXT, pointer, &ordering, &[negated])
        }
        _ => emit(call, opcode, pointer, &ordering, values),
    }
}

pub(super) fn lower_init(call: &mut Call) -> Option<Value> {
    let &[pointer, value] = call.args else { return None };
    object_type(call.b, AtomicStore, call.ty, pointer, &[value])?;
    Some(call.b.store_aligned(pointer, value))
}

pub(super) fn lower_compare_exchange(call: &mut Call, infix: &str) -> Option<Value> {
    let &[pointer, expected_at, new, ref stated @ ..] = call.args else { return None };
    let (module, ty) = (call.b.module, object_type(call.b, AtomicStore, Type::VOID, pointer, &[new])?);
    let is_writable =
        call.b.is_pointer(expected_at) && call.b.space_of(expected_at) != AddressSpace::CONSTANT;
    if !is_writable || (call.ty != Type::BOOL && !module.types.is_int(call.ty)) {
        return None;
    }
    let ordering = lower_ordering(call, infix, 2, stated)?;
    let bits = module.types.int(module.bits_of(ty) as u32);
    let expected = call.b.load_aligned(bits, expected_at);
    let values = [call.b.bitcast(new, bits), expected];
    let operands: Operands =
        [call.b.point_to(pointer, bits)].into_iter().chain(ordering).chain(values).collect();
    let old = call.spirv(AtomicCompareExchange, bits, &operands)?;
    let b = &mut *call.b;
    let succeeded = b.icmp(IntPredicate::Eq, old, expected);
    // Store to `expected_at` only on failure: after a success, another work-item may own that memory.
    let (failed, done) = (b.body.add_block(), b.body.add_block());
    b.branch(succeeded, done, failed);
    b.start_block(failed);
    b.store_aligned(expected_at, old);
    b.jump(done);
    b.start_block(done);
    Some(b.widen_bool(succeeded, call.ty))
}

/// An atomic instruction's operands, checked.
struct Access<'a> {
    opcode: Opcode,
    pointer: Value,
    scope: Value,
    semantics: &'a [Value],
    values: &'a [Value],
    ty: Type,
    sign: Style,
}

impl<'a> Access<'a> {
    fn of(operation: &Operation<'a, '_>) -> Option<Self> {
        let (Op::Spirv(opcode), &[pointer, scope, ref rest @ ..]) = (operation.op, operation.operands) else {
            return None;
        };
        let (semantics, values) = rest.split_at_checked(value_count(opcode).max(1))?;
        let ty = object_type(operation.b, opcode, operation.ty, pointer, values)?;
        if !semantics.iter().chain([&scope]).all(|&operand| operation.b.is_int(operand)) {
            return None;
        }
        let sign = Style::unsigned_if(matches!(opcode, AtomicUMin | AtomicUMax));
        Some(Self { opcode, pointer, scope, semantics, values, ty, sign })
    }

    fn c11_object(&self, b: &mut Builder) -> Arg {
        Arg(
            b.repoint(self.pointer, self.ty, AddressSpace::GENERIC),
            self.sign | Style::VOLATILE | Style::ATOMIC,
        )
    }
}

/// OpenCL 1.2's atomics work on 32 and 64 bits of global memory for the device, and of local memory for the
/// work-group. Any other atomic gets a C11 name.
pub(super) fn spell_old(operation: &mut Operation, row: &Row) -> Option<Value> {
    if operation.environment() != Environment::OpenCl12 {
        return None;
    }
    let Access { opcode, pointer, scope, semantics, values, ty, sign } = Access::of(operation)?;
    let b = &mut *operation.b;
    let scope = b.sync_scope(scope)?;
    let is_implied = match b.space_of(pointer) {
        AddressSpace::LOCAL => matches!(scope, SyncScope::WorkGroup | SyncScope::Device),
        _ => scope == SyncScope::Device,
    };
    if !is_implied {
        return None;
    }
    let is_exchange = matches!(opcode, AtomicExchange | AtomicStore);
    let (infix, ty) = match (b.module.bits_of(ty), b.space_of(pointer)) {
        (32, AddressSpace::GLOBAL | AddressSpace::LOCAL) => ("ic", if is_exchange { ty } else { Type::I32 }),
        (64, AddressSpace::GLOBAL | AddressSpace::LOCAL) => ("", Type::I64),
        _ => return None,
    };
    let mut args = Args::from_slice(&[Arg(b.point_to(pointer, ty), sign | Style::VOLATILE)]);
    match opcode {
        AtomicLoad | AtomicFlagClear => args.push(b.null(ty).into()),
        AtomicFlagTestAndSet => args.push(b.i32(1).into()),
        _ => args.extend(values.iter().rev().map(|&value| Arg(b.bitcast(value, ty), sign))),
    }
    // These builtins are relaxed, so fences around them keep any order.
    let is_relaxed = semantics.iter().all(|&semantics| b.ordering(semantics) == Ordering::Monotonic);
    let fence = |b: &mut Builder| {
        (!is_relaxed).then(|| b.push(Op::Fence(Ordering::SequentiallyConsistent, scope), Type::VOID, &[]))
    };
    fence(b);
    let old = operation.call(row.name_with(infix), ty, &args)?;
    fence(operation.b);
    Some(match operation.ty {
        Type::VOID => old,
        Type::BOOL => operation.b.to_bool(old),
        ty => operation.b.bitcast(old, ty),
    })
}

pub(super) fn spell(operation: &mut Operation, row: &Row) -> Option<Value> {
    let (access, b) = (Access::of(operation)?, &mut *operation.b);
    let mut args = Args::from_slice(&[access.c11_object(b)]);
    args.extend(access.values.iter().map(|&value| Arg(value, access.sign)));
    if matches!(access.opcode, AtomicIIncrement | AtomicIDecrement) {
        args.push(b.int(access.ty, 1).into());
    }
    args.extend([spell_order(b, access.semantics[0]), spell_scope(b, access.scope)]);
    operation.call(row.name_with("_explicit"), operation.ty, &args)
}

pub(super) fn spell_compare_exchange(operation: &mut Operation, row: &Row) -> Option<Value> {
    let (access, b) = (Access::of(operation)?, &mut *operation.b);
    let (&[new, expected], &[equal, unequal]) = (access.values, access.semantics) else { return None };
    let seen = b.spill(expected);
    let args = [
        access.c11_object(b),
        b.move_to_space(seen, AddressSpace::GENERIC).into(),
        new.into(),
        spell_order(b, equal),
        spell_order(b, unequal),
        spell_scope(b, access.scope),
    ];
    operation.call(row.name_with("_explicit"), Type::BOOL, &args)?;
    Some(operation.b.load_aligned(access.ty, seen))
}
