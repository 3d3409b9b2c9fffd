//! Statements that carry values of any type through branches, loops, calls and aggregates.

use crate::program::{Program, Statement, Value, list};
use crate::types::{BOOL, I32, Type};

pub const STATEMENTS: &[Statement] = &[switch, tangled_loop, maze, call, edited_aggregate];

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

/// Blocks that branch among each other at random, so that cycles overlap and nest, until their fuel is spent. Each
/// stirs a number, which picks the way on, and puts one of two values in the place of the other.
fn maze(p: &mut Program) -> Value {
    let (ty, count) = (any_type(p), p.rng.usize(3..8));
    let ([x, y], seed, fuel) = ([(); 2].map(|()| p.operand(&ty)), p.operand(&I32), p.operand_in(&I32, 1..30));
    let (before, done) = (p.block(), p.name());
    let rooms: Vec<String> = (0..count).map(|_| p.name()).collect();
    // The last list of doors is that of the block before the maze.
    let doors: Vec<Vec<usize>> =
        (0..=count).map(|_| (0..p.rng.u32(1..4)).map(|_| p.rng.usize(..count)).collect()).collect();
    let leave = |p: &mut Program, number: &Value, doors: &[usize]| {
        let way = p.binary("urem", number, &Value::all(&I32, doors.len()));
        let cases: String = doors
            .iter()
            .enumerate()
            .skip(1)
            .map(|(way, &door)| format!("i32 {way}, label %{} ", rooms[door]))
            .collect();
        p.line(format_args!("switch {way}, label %{} [ {cases}]", rooms[doors[0]]));
    };
    leave(p, &seed, &doors[count]);

    let first = [seed, fuel, x, y];
    let state_of = |room: &str| -> Vec<Value> {
        let part = |(index, value): (usize, &Value)| Value::new(&value.ty, format!("%{room}.{index}"));
        first.iter().enumerate().map(part).collect()
    };
    let mut exits: Vec<(String, Vec<Value>)> =
        rooms.iter().map(|room| (format!("{room}.on"), state_of(room))).collect();
    exits.push((before, first.to_vec()));
    for (index, room) in rooms.iter().enumerate() {
        p.start_block(room);
        let merge = |part: usize| {
            let edges =
                doors.iter().zip(&exits).flat_map(|(doors, exit)| doors.iter().map(move |door| (door, exit)));
            let entries = edges
                .filter(|(door, _)| **door == index)
                .map(|(_, (from, state))| (&*state[part].name, &**from));
            Some(entries.collect::<Vec<_>>())
                .filter(|entries| !entries.is_empty())
                .map(|it| phi(&first[part].ty, &it))
        };
        let [number, fuel, x, y] = [0, 1, 2, 3].map(|part| match merge(part) {
            Some(phi) => p.assign(&first[part].ty, phi),
            None => first[part].clone(),
        });
        let state = &exits[index].1;
        let product = p.binary("mul", &number, &Value::all(&I32, 40_503));
        p.line(format_args!("{} = add {product}, {}", state[0].name, 2 * index + 1));
        p.line(format_args!("{} = sub {fuel}, 1", state[1].name));
        p.line(format_args!("{} = select i1 true, {y}, {x}", state[2].name));
        p.line(format_args!("{} = select i1 true, {x}, {y}", state[3].name));
        let is_spent = p.compare("icmp eq", &state[1], &Value::all(&I32, 0));
        p.line(format_args!("br {is_spent}, label %{done}, label %{room}.on"));
        p.start_block(&exits[index].0);
        let high = p.binary("lshr", &state[0], &Value::all(&I32, 11));
        leave(p, &high, &doors[index]);
    }
    p.start_block(&done);
    let [number, result] = [0, 2].map(|part| {
        let entries = rooms.iter().zip(&exits).map(|(room, (_, state))| (&*state[part].name, &**room));
        p.assign(&first[part].ty, phi(&first[part].ty, &entries.collect::<Vec<_>>()))
    });
    p.output(&number);
    result
}

fn call(p: &mut Program) -> Value {
    let (ty, name) = (any_type(p), p.name());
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
