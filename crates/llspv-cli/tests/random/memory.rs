//! Statements on memory, in each address space: accesses of any type, layout, memory intrinsics, masks,
//! atomics, and addresses that are constants.

use crate::features::Feature;
use crate::generic;
use crate::program::{CONSTANT, GENERIC, GLOBAL, LOCAL, PRIVATE, Program, Statement, Value, list};
use crate::types::{BOOL, I32, I64, Type};

pub const STATEMENTS: &[Statement] =
    &[punned, member, member, block_operation, masked, scattered, atomic, atomic, table, constant_address];

const BUFFER_BYTES: u32 = 160;

/// A new variable that holds `value`, in any address space that can be written.
pub fn named_variable(p: &mut Program, value: &Value) -> Value {
    let pointer = match p.pick(&[PRIVATE, GLOBAL, LOCAL]) {
        GLOBAL if !value.name.starts_with('%') && p.rng.bool() => {
            p.uses.push(Feature::ProgramScopeVariables);
            return p.global(GLOBAL, "global", value);
        }
        GLOBAL => p.slice_of_input(),
        LOCAL => p.global(LOCAL, "global", &Value::new(&value.ty, "undef")),
        _ => p.assign(&Type::Pointer(PRIVATE), format_args!("alloca {}, align 64", value.ty)),
    };
    p.store(value, &pointer);
    pointer
}

/// As [`named_variable`], but the pointer may be a generic one, to one of several variables.
fn variable(p: &mut Program, value: &Value) -> Value {
    if p.one_in(3) { generic::pointer_to(p, value) } else { named_variable(p, value) }
}

fn buffer(p: &mut Program, bytes: u32) -> (Value, Type) {
    let ty = Type::Array(bytes.div_ceil(8), Box::new(I64));
    let contents = Value::new(&ty, ty.constant(&mut |_| p.rng.i64(..).to_string()));
    (variable(p, &contents), ty)
}

fn load(p: &mut Program, ty: &Type, pointer: &Value) -> Value {
    p.load("load", ty, pointer)
}

/// Whole bytes, read as one type and written elsewhere in the same buffer.
fn punned(p: &mut Program) -> Value {
    let ty = std::iter::repeat_with(|| Type::any_int(&mut p.rng).maybe_vector(&mut p.rng))
        .find(|ty| ty.bits() * ty.lanes() % 8 == 0)
        .unwrap_or(I32);
    let (start, whole) = buffer(p, ty.bits() * ty.lanes() / 8 + 8);
    let [from, to] = [(); 2].map(|()| {
        let bytes = p.operand_in(&I32, 0..9);
        p.offset(&start, &bytes)
    });
    let value = load(p, &ty, &from);
    p.output(&value);
    p.store(&value, &to);
    load(p, &whole, &start)
}

/// Writes one member of an aggregate in memory, and reports its offset and then the whole.
fn member(p: &mut Program) -> Value {
    let ty = Type::pair(Type::any(&mut p.rng, 1), Type::any(&mut p.rng, 1));
    let contents = Value::new(&ty, ty.any_constant(&mut p.rng));
    let start = variable(p, &contents);
    let (mut inner, mut indices) = (ty.clone(), vec![Value::all(&I32, 0)]);
    while let Some(members) = inner.members().filter(|members| !members.is_empty()) {
        let index = p.rng.usize(..members.len());
        let index_type = Type::Int(p.pick(&[3, 8, 32, 64, 100]));
        indices.push(match inner {
            Type::Array(..) => p.maybe_hidden(Value::all(&index_type, index)),
            _ => Value::all(&I32, index),
        });
        inner = members[index].clone();
    }
    let place = p.assign(&start.ty, format_args!("getelementptr inbounds {ty}, {start}, {}", list(&indices)));
    let end = p.assign(&start.ty, format_args!("getelementptr {ty}, {start}, i32 1"));
    for pointer in [&place, &end] {
        let [address, base] = [pointer, &start].map(|pointer| p.cast("ptrtoint", pointer, Type::Int(40)));
        let distance = p.binary("sub", &address, &base);
        p.output(&distance);
    }
    let new = p.operand(&inner);
    p.store(&new, &place);
    load(p, &ty, &start)
}

fn block_operation(p: &mut Program) -> Value {
    let (start, whole) = buffer(p, BUFFER_BYTES);
    let (name, length_type) = (p.pick(&["memset", "memcpy", "memmove", "memmove"]), p.pick(&[I32, I64]));
    let limit = p.pick(&[1, 20, i64::from(BUFFER_BYTES) - 8]);
    let length = if p.rng.bool() {
        p.operand_in(&length_type, 0..limit)
    } else {
        Value::all(&length_type, p.rng.i64(0..limit))
    };
    let other = if name == "memcpy" || p.one_in(4) { buffer(p, BUFFER_BYTES).0 } else { start.clone() };
    let align = p.pick(&[1, 2, 4, 8]);
    let [to, from] = [&start, &other].map(|base| {
        let bytes = Value::all(&I32, p.rng.u32(..=8) / align * align);
        let pointer = p.offset(base, &bytes);
        Value::new(&pointer.ty, format_args!("align {align} {}", pointer.name))
    });
    // Intel's runtime can miss a volatile store to local memory, whichever compiler wrote the SPIR-V.
    let volatile =
        Value::all(&BOOL, u8::from(p.one_in(8) && [GLOBAL, PRIVATE].map(Type::Pointer).contains(&start.ty)));
    if name == "memset" {
        let byte = p.operand(&Type::Int(8));
        p.intrinsic(name, &[&to.ty, &length_type], None, &[&to, &byte, &length, &volatile]);
    } else {
        p.intrinsic(name, &[&to.ty, &from.ty, &length_type], None, &[&to, &from, &length, &volatile]);
    }
    load(p, &whole, &start)
}

/// A vector, a mask for it, and a buffer as large.
fn masked_operands(p: &mut Program) -> (Value, Value, (Value, Type)) {
    let ty = Type::Int(p.pick(&[8, 16, 32, 64])).any_vector(&mut p.rng);
    (p.operand(&ty), p.operand(&ty.with_lane(BOOL)), buffer(p, ty.bits() / 8 * ty.lanes()))
}

fn masked(p: &mut Program) -> Value {
    let ((x, mask, (start, whole)), one) = (masked_operands(p), Value::all(&I32, 1));
    let start = if start.ty == Type::Pointer(GENERIC) {
        start
    } else {
        p.cast("addrspacecast", &start, Type::Pointer(GENERIC))
    };
    if p.rng.bool() {
        return p.intrinsic("masked.load", &[&x.ty, &start.ty], Some(&x.ty), &[&start, &one, &mask, &x]);
    }
    p.intrinsic("masked.store", &[&x.ty, &start.ty], None, &[&x, &start, &one, &mask]);
    load(p, &whole, &start)
}

fn scattered(p: &mut Program) -> Value {
    let ((x, mask, (start, whole)), one) = (masked_operands(p), Value::all(&I32, 1));
    let indices = p.operand_in(&x.ty.with_lane(I32), 0..x.ty.lanes().into());
    let ty = x.ty.with_lane(start.ty.clone());
    let mut pointers = p.assign(&ty, format_args!("getelementptr {}, {start}, {indices}", x.ty.lane()));
    if p.rng.bool() {
        let slot = p.assign(&Type::Pointer(PRIVATE), format_args!("alloca {ty}"));
        p.line(format_args!("store {pointers}, {slot}"));
        pointers = load(p, &ty, &slot);
    }
    if p.rng.bool() {
        return p.intrinsic("masked.gather", &[&x.ty, &ty], Some(&x.ty), &[&pointers, &one, &mask, &x]);
    }
    p.intrinsic("masked.scatter", &[&x.ty, &ty], None, &[&x, &pointers, &one, &mask]);
    load(p, &whole, &start)
}

/// One atomic operation on an element of an array, whose others must stay as they are.
fn atomic(p: &mut Program) -> Value {
    let ty = if p.one_in(4) { Type::any_float(&mut p.rng) } else { Type::Int(p.pick(&[8, 16, 32, 64])) };
    let whole = ty.clone().times(4);
    let contents = Value::new(&whole, whole.any_constant(&mut p.rng));
    let (start, index, x) = (variable(p, &contents), p.operand_in(&I32, 0..4), p.operand(&ty));
    let cell = p.assign(&start.ty, format_args!("getelementptr {ty}, {start}, {index}"));
    let scope =
        p.pick(&["", "syncscope(\"workgroup\") ", "syncscope(\"device\") ", "syncscope(\"singlethread\") "]);
    p.uses.extend((ty.bits() == 64).then_some(Feature::WideAtomics));
    let (order, align) = (p.pick(&["monotonic", "acquire", "release", "acq_rel", "seq_cst"]), ty.bits() / 8);
    let integer = "xchg add sub and nand or xor max min umax umin uinc_wrap udec_wrap usub_cond usub_sat cmpxchg cmpxchg store";
    let operations = if ty.is_float() { "xchg fadd fsub fmaximum fminimum store" } else { integer };
    let old = match p.pick(&operations.split(' ').collect::<Vec<_>>()) {
        "store" => {
            let old = p.assign(&ty, format_args!("load atomic {ty}, {cell} {scope}acquire, align {align}"));
            p.line(format_args!("fence {scope}acq_rel"));
            p.line(format_args!("store atomic {x}, {cell} {scope}release, align {align}"));
            old
        }
        "cmpxchg" => {
            let expected = if p.rng.bool() { load(p, &ty, &cell) } else { p.operand(&ty) };
            let failure = p.pick(&["monotonic", "acquire", "seq_cst"]);
            p.assign(
                &Type::pair(ty, BOOL),
                format_args!("cmpxchg {cell}, {expected}, {x} {scope}{order} {failure}"),
            )
        }
        op => p.assign(&ty, format_args!("atomicrmw {op} {cell}, {x} {scope}{order}")),
    };
    p.output(&old);
    let after = load(p, &whole, &start);
    p.tamed(after)
}

/// Reads a table. One in address space 0 may be mixed with another, or rarely with a variable.
fn table(p: &mut Program) -> Value {
    let element = Type::any(&mut p.rng, 0);
    let ty = Type::Array(3, Box::new(element.clone()));
    let (space, kind) =
        p.pick(&[(PRIVATE, "constant"), (PRIVATE, "global"), (CONSTANT, "constant"), (GENERIC, "global")]);
    let [first, mut second] = [(); 2].map(|()| {
        let contents = Value::new(&ty, ty.any_constant(&mut p.rng));
        p.global(space, kind, &contents)
    });
    if space == PRIVATE && p.one_in(20) {
        let contents = load(p, &ty, &second);
        second = p.assign(&second.ty, format_args!("alloca {ty}"));
        p.store(&contents, &second);
    }
    let (condition, index) = (p.operand(&BOOL), p.operand_in(&I32, 0..3));
    let chosen = p.select(&condition, &first, &second);
    let place = p.assign(&chosen.ty, format_args!("getelementptr inbounds {ty}, {chosen}, i32 0, {index}"));
    load(p, &element, &place)
}

/// Reads through a constant expression: directly, from an initialiser, or by way of an alias.
fn constant_address(p: &mut Program) -> Value {
    let element = Type::any(&mut p.rng, 0);
    let ty = Type::pair(Type::any(&mut p.rng, 1), element.clone());
    let contents = Value::new(&ty, ty.any_constant(&mut p.rng));
    let global = p.global(GLOBAL, "global", &contents);
    let address =
        Value::new(&global.ty, format_args!("getelementptr inbounds ({ty}, {global}, i32 0, i32 1)"));
    let pointer = match p.rng.u32(..4) {
        0 => {
            Value::new(&Type::Pointer(GENERIC), format_args!("addrspacecast ({address} to ptr addrspace(4))"))
        }
        1 => {
            let holder = p.global(GLOBAL, "global", &address);
            p.assign(&address.ty, format_args!("load volatile {}, {holder}", address.ty))
        }
        2 => {
            let alias = format!("@{}", p.name());
            p.define(format!("{alias} = internal alias {element}, {address}"));
            Value::new(&address.ty, alias)
        }
        _ => p.intrinsic(
            "ptrmask",
            &[&address.ty, &I64],
            Some(&address.ty),
            &[&address, &Value::all(&I64, -1)],
        ),
    };
    load(p, &element, &pointer)
}
