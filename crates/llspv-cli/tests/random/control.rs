//! Statements that carry values of any type through branches, loops, calls and aggregates.

use crate::features::Feature;
use crate::program::{Program, Statement, Value, list};
use crate::types::{BOOL, I32, Type};

pub const STATEMENTS: &[Statement] = &[switch, tangled_loop, call, edited_aggregate];

fn any_type(p: &mut Program) -> Type {
    p.some_type(|_| true, |rng| Type::any(rng, 2))
}

fn phi(ty: &Type, entries: &[(&str, &str)]) -> String {
    format!("phi {ty} {}", list(entries.iter().map(|(value, block)| format!("[ {value}, %{block} ]"))))
}

/// A switch with two cases that go straight to the phi, beside a block that nothing reaches.
fn switch(p: &mut Program) -> Value {
    let (ty, selector) = (any_type(p), Type::any_int(&mut p.rng));
    let [x, y] = [(); 2].map(|()| p.operand(&ty));
    let (before, [other, dead, join]) = (p.block(), [(); 3].map(|()| p.name()));
    let (near, one) = (p.operand_in(&selector, 0..2), Value::all(&selector, 1));
    let chosen = match p.rng.u32(..3) {
        0 => p.binary("sub", &near, &one),
        1 => near,
        _ => p.operand(&selector),
    };
    p.line(format_args!(
        "switch {chosen}, label %{other} [ {selector} 0, label %{join} {selector} -1, label %{join} ]"
    ));
    p.start_block(&other);
    p.line(format_args!("br i1 true, label %{join}, label %{join}"));
    p.start_block(&dead);
    p.line(format_args!("br label %{join}"));
    p.start_block(&join);
    let (direct, indirect) = ((&*x.name, &*before), (&*y.name, &*other));
    p.assign(&ty, phi(&ty, &[direct, indirect, ("poison", &dead), indirect, direct]))
}

/// A loop with two ways in, in which two values change places each time round.
fn tangled_loop(p: &mut Program) -> Value {
    p.uses.push(Feature::IrreducibleLoops);
    let ty = any_type(p);
    let ([x, y], side, trips) =
        ([(); 2].map(|()| p.operand(&ty)), p.operand(&BOOL), p.operand_in(&I32, 1..6));
    let (before, [left, right, done]) = (p.block(), [(); 3].map(|()| p.name()));
    let [a, b, c, d, i, j, next] = [(); 7].map(|()| format!("%{}", p.name()));
    p.line(format_args!("br {side}, label %{left}, label %{right}"));
    let halves =
        [(&left, &right, [&a, &b, &i], [&d, &c, &next]), (&right, &left, [&c, &d, &j], [&a, &b, &i])];
    for (block, other, defined, carried) in halves {
        p.start_block(block);
        for ((name, carried), first) in defined.iter().zip(carried).zip([&x, &y, &trips]) {
            p.line(format_args!("{name} = {}", phi(&first.ty, &[(&first.name, &before), (carried, other)])));
        }
        if *block == left {
            p.line(format_args!("br label %{right}"));
        }
    }
    p.line(format_args!("{next} = sub i32 {j}, 1"));
    let again = p.compare("icmp sgt", &Value::new(&I32, next), &Value::all(&I32, 0));
    p.line(format_args!("br {again}, label %{left}, label %{done}"));
    p.start_block(&done);
    Value::new(&ty, c)
}

fn is_empty(ty: &Type) -> bool {
    ty.members().is_some_and(|members| members.iter().all(is_empty))
}

fn call(p: &mut Program) -> Value {
    let (ty, name) = (any_type(p), p.name());
    p.uses.extend(is_empty(&ty).then_some(Feature::EmptyParameters));
    let arguments = [&BOOL, &ty, &ty].map(|ty| p.operand(ty));
    p.define(format!(
        "define spir_func {ty} @{name}(i1 %c, {ty} %x, {ty} %y) noinline {{
  br i1 %c, label %first, label %second
first:
  ret {ty} %x
second:
  ret {ty} %y
}}"
    ));
    // The host can garble an odd vector that it passes in an aggregate.
    let call = format!("call spir_func {ty} @{name}({})", list(&arguments));
    p.on_host_as(&ty, &call, |p| p.select(&arguments[0], &arguments[1], &arguments[2]))
}

fn edited_aggregate(p: &mut Program) -> Value {
    let ty = Type::pair(Type::any(&mut p.rng, 2), Type::any(&mut p.rng, 1));
    let (mut inner, mut path) = (ty.clone(), Vec::new());
    while let Some(members) = inner.members().filter(|it| !it.is_empty() && (path.is_empty() || !p.one_in(4)))
    {
        path.push(p.rng.usize(..members.len()));
        inner = members[path[path.len() - 1]].clone();
    }
    let ([target, source], path) = ([(); 2].map(|()| p.operand(&ty)), list(path));
    let part = p.assign(&inner, format_args!("extractvalue {source}, {path}"));
    p.assign(&ty, format_args!("insertvalue {target}, {part}, {path}"))
}
