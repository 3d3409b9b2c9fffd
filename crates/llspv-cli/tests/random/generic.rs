//! Generic pointers whose address space is hard to know: chosen at run time, passed through calls, and kept in memory.

use crate::memory::named_variable;
use crate::program::{GENERIC, Program, Statement, Value};
use crate::types::{BOOL, I32, Type};

pub const STATEMENTS: &[Statement] = &[exchanged, exchanged];

const POINTER: Type = Type::Pointer(GENERIC);

fn new_variable(p: &mut Program, value: &Value) -> Value {
    let named = named_variable(p, value);
    p.cast("addrspacecast", &named, POINTER)
}

/// A pointer to one of two new variables that hold `value`.
pub fn pointer_to(p: &mut Program, value: &Value) -> Value {
    let [first, second] = [(); 2].map(|()| new_variable(p, value));
    choose(p, &first, &second)
}

/// One of two pointers.
fn choose(p: &mut Program, first: &Value, second: &Value) -> Value {
    let condition = p.operand(&BOOL);
    match p.rng.u32(..4) {
        0 => first.clone(),
        1 => p.select(&condition, first, second),
        2 => {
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
            for (index, pointer) in [first, second].into_iter().enumerate() {
                let place = entry(p, Value::all(&I32, index));
                p.store(pointer, &place);
            }
            let index = p.cast("zext", &condition, I32);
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
