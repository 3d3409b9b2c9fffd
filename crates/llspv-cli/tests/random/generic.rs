//! Generic pointers whose address space is hard to know: chosen at run time, passed through calls, and kept in memory.

use crate::memory::named_variable;
use crate::program::{GENERIC, GLOBAL, LOCAL, PRIVATE, Program, Side, Statement, Value};
use crate::types::{BOOL, I32, I64, Type};

pub const STATEMENTS: &[Statement] = &[exchanged, exchanged, queried, linked_list];

const POINTER: Type = Type::Pointer(GENERIC);

fn new_variable(p: &mut Program, value: &Value) -> Value {
    let named = named_variable(p, value);
    let pointer = p.cast("addrspacecast", &named, POINTER);
    disguised(p, pointer)
}

/// The same pointer, perhaps after a time as an integer, in an aggregate, or as bytes in memory.
fn disguised(p: &mut Program, pointer: Value) -> Value {
    match p.rng.u32(..12) {
        0 => {
            let (address, step) = (p.cast("ptrtoint", &pointer, I64), p.operand_in(&I64, 0..8));
            let (further, back) =
                (p.binary("add", &address, &step), p.binary("sub", &Value::all(&I64, 0), &step));
            let further = p.cast("inttoptr", &further, POINTER);
            p.offset(&further, &back)
        }
        1 => {
            let ty = Type::pair(I32, POINTER);
            let whole = p.assign(&ty, format_args!("insertvalue {ty} zeroinitializer, {pointer}, 1"));
            let place = named_variable(p, &whole);
            let whole = p.load("load", &ty, &place);
            p.assign(&POINTER, format_args!("extractvalue {whole}, 1"))
        }
        2 => {
            let [from, to] = [&pointer, &Value::new(&POINTER, "null")].map(|value| named_variable(p, value));
            let (bytes, volatile) = (p.maybe_hidden(Value::all(&I64, 8)), Value::all(&BOOL, 0));
            p.intrinsic("memcpy", &[&to.ty, &from.ty, &I64], None, &[&to, &from, &bytes, &volatile]);
            p.load("load", &POINTER, &to)
        }
        _ => pointer,
    }
}

/// A pointer to one of two new variables that hold `value`.
pub fn pointer_to(p: &mut Program, value: &Value) -> Value {
    let [first, second] = [(); 2].map(|()| new_variable(p, value));
    choose(p, &first, &second)
}

/// One of two pointers.
fn choose(p: &mut Program, first: &Value, second: &Value) -> Value {
    if p.one_in(4) {
        return first.clone();
    }
    let condition = p.operand(&BOOL);
    choose_by(p, &condition, first, second)
}

/// `first` if the condition holds.
fn choose_by(p: &mut Program, condition: &Value, first: &Value, second: &Value) -> Value {
    match p.rng.u32(..3) {
        0 => p.select(condition, first, second),
        1 => {
            let name = p.name();
            p.define(format!(
                "define internal spir_func {POINTER} @{name}(i1 %c, {POINTER} %x, {POINTER} %y) noinline {{
entry:
  br i1 %c, label %done, label %other
other:
  br label %done
done:
  %chosen = phi {POINTER} [ %x, %entry ], [ %y, %other ]
  ret {POINTER} %chosen
}}"
            ));
            p.assign(
                &POINTER,
                format_args!("call spir_func {POINTER} @{name}({condition}, {first}, {second})"),
            )
        }
        _ => {
            let ty = Type::Array(2, Box::new(POINTER));
            let table = named_variable(p, &Value::new(&ty, "zeroinitializer"));
            let entry = |p: &mut Program, index| {
                p.assign(&table.ty, format_args!("getelementptr {POINTER}, {table}, {index}"))
            };
            for (index, pointer) in [second, first].into_iter().enumerate() {
                let place = entry(p, Value::all(&I32, index));
                p.store(pointer, &place);
            }
            let index = p.cast("zext", condition, I32);
            let place = entry(p, index);
            p.load("load", &POINTER, &place)
        }
    }
}

/// One function swaps a value with what a pointer points to. It is called on a chosen pointer, and on each choice.
fn exchanged(p: &mut Program) -> Value {
    let (ty, name) = (Type::Int(p.pick(&[8, 16, 32, 64])), p.name());
    p.define(format!(
        "define internal spir_func {ty} @{name}({POINTER} %p, {ty} %new) noinline {{
  %old = load {ty}, {POINTER} %p
  store {ty} %new, {POINTER} %p
  ret {ty} %old
}}"
    ));
    let [first, second] = [(); 2].map(|()| {
        let value = p.operand(&ty);
        new_variable(p, &value)
    });
    let chosen = choose(p, &first, &second);
    for pointer in [&chosen, &first, &second] {
        let (new, is_chosen) = (p.operand(&ty), p.compare("icmp eq", pointer, &chosen));
        let old = p.assign(&ty, format_args!("call spir_func {ty} @{name}({pointer}, {new})"));
        p.output(&old);
        p.output(&is_chosen);
    }
    p.load("load", &ty, &chosen)
}

/// Asks where a pointer points that may also be null. The host has one memory, so it is told.
fn queried(p: &mut Program) -> Value {
    let [(first, first_type), (second, second_type)] = [(); 2].map(|()| {
        if p.one_in(5) {
            return (Value::new(&POINTER, "null"), POINTER);
        }
        let value = p.operand(&I32);
        let named = named_variable(p, &value);
        let pointer = p.cast("addrspacecast", &named, POINTER);
        (disguised(p, pointer), named.ty)
    });
    let condition = p.operand(&BOOL);
    let chosen = choose_by(p, &condition, &first, &second);
    for (space, name) in [(GLOBAL, "global"), (LOCAL, "local"), (PRIVATE, "private")] {
        let (ty, is_there) = (Type::Pointer(space), Value::new(&BOOL, format!("%{}", p.name())));
        p.declare(format!("declare spir_func {ty} @__to_{name}({POINTER})"));
        p.only(Side::Device, |p| {
            let cast = p.assign(&ty, format_args!("call spir_func {ty} @__to_{name}({chosen})"));
            p.line(format_args!("{} = icmp ne {cast}, null", is_there.name));
        });
        p.only(Side::Host, |p| {
            let [first, second] = [&first_type, &second_type].map(|it| *it == ty);
            p.line(format_args!("{} = select {condition}, i1 {first}, i1 {second}", is_there.name));
        });
        p.output(&is_there);
    }
    p.compare("icmp eq", &chosen, &Value::new(&POINTER, "null"))
}

/// Follows a list to its null, through nodes in any memory, and stirs their numbers together.
fn linked_list(p: &mut Program) -> Value {
    let (node, mut head) = (Type::pair(POINTER, I32), Value::new(&POINTER, "null"));
    for _ in 0..p.rng.u32(1..5) {
        let number = p.operand(&I32);
        let linked = p.assign(&node, format_args!("insertvalue {node} zeroinitializer, {head}, 0"));
        let filled = p.assign(&node, format_args!("insertvalue {linked}, {number}, 1"));
        head = new_variable(p, &filled);
    }
    let name = p.name();
    p.define(format!(
        "define internal spir_func i32 @{name}({POINTER} %head) noinline {{
entry:
  br label %visit
visit:
  %at = phi {POINTER} [ %head, %entry ], [ %next, %visit ]
  %before = phi i32 [ 1, %entry ], [ %after, %visit ]
  %place = getelementptr inbounds {node}, {POINTER} %at, i32 0, i32 1
  %number = load i32, {POINTER} %place
  %scaled = mul i32 %before, 31
  %after = add i32 %scaled, %number
  %next = load {POINTER}, {POINTER} %at
  %ends = icmp eq {POINTER} %next, null
  br i1 %ends, label %done, label %visit
done:
  ret i32 %after
}}"
    ));
    p.assign(&I32, format_args!("call spir_func i32 @{name}({head})"))
}
