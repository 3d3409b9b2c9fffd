//! Statements that move lanes and bits about.

use crate::arithmetic::{simple, without_negative_zero};
use crate::program::{Program, Statement, Value};
use crate::types::{BOOL, I32, I64, Type};

pub const STATEMENTS: &[Statement] = &[lane, shuffle, rearrangement, reduction, bitcast, bitcast, select];

fn vector(p: &mut Program) -> Value {
    let ty = p.some_type(|ty| matches!(ty, Type::Vector(..)), |rng| Type::any_scalar(rng).any_vector(rng));
    p.operand(&ty)
}

fn lane(p: &mut Program) -> Value {
    let (x, index_type) = (vector(p), Type::Int(p.pick(&[6, 8, 32, 64, 65])));
    let index = p.operand_in(&index_type, 0..x.ty.lanes().into());
    if p.rng.bool() {
        return p.assign(x.ty.lane(), format_args!("extractelement {x}, {index}"));
    }
    let new = p.operand(x.ty.lane());
    p.assign(&x.ty, format_args!("insertelement {x}, {new}, {index}"))
}

fn shuffle(p: &mut Program) -> Value {
    let x = vector(p);
    let (y, ty) = (p.operand(&x.ty), x.ty.lane().clone().any_vector(&mut p.rng));
    let mask = ty.with_lane(I32);
    let lanes = mask.constant(&mut |_| p.rng.u32(..2 * x.ty.lanes()).to_string());
    p.assign(&ty, format_args!("shufflevector {x}, {y}, {mask} {lanes}"))
}

/// The host does these in memory, where it misplaces odd lanes.
fn rearrangement(p: &mut Program) -> Value {
    let ty = Type::Int(p.pick(&[8, 16, 32, 64])).any_vector(&mut p.rng);
    let x = p.operand(&ty);
    let part = x.ty.lane().clone().times(p.rng.u32(1..=x.ty.lanes().min(8)));
    let start = Value::all(&I64, p.rng.u32(..x.ty.lanes() / part.lanes()) * part.lanes());
    match p.rng.u32(..3) {
        0 => simple(p, "vector.reverse", &[&x]),
        1 => p.intrinsic("vector.extract", &[&part, &x.ty], Some(&part), &[&x, &start]),
        _ => {
            let new = p.operand(&part);
            p.intrinsic("vector.insert", &[&x.ty, &part], Some(&x.ty), &[&x, &new, &start])
        }
    }
}

fn reduction(p: &mut Program) -> Value {
    let x = vector(p);
    let names: &[&str] = match x.ty.lane() {
        Type::Float(16) => &["fmax", "fmin", "fmaximum", "fminimum"],
        Type::Float(_) => &["fadd", "fmul", "fmax", "fmin", "fmaximum", "fminimum"],
        _ => &["add", "mul", "and", "or", "xor", "smax", "smin", "umax", "umin"],
    };
    let (name, start) = (p.pick(names), p.operand(x.ty.lane()));
    let arguments = &[&start, &x][usize::from(!matches!(name, "fadd" | "fmul"))..];
    let result = p.intrinsic(&format!("vector.reduce.{name}"), &[&x.ty], Some(&start.ty), arguments);
    let result = if matches!(name, "fmax" | "fmin") { without_negative_zero(p, &result) } else { result };
    p.tamed(result)
}

fn bitcast(p: &mut Program) -> Value {
    let ty = Type::any(&mut p.rng, 0);
    let (constant, bits) = (Value::new(&ty, ty.any_constant(&mut p.rng)), ty.bits() * ty.lanes());
    // LLVM folds some bitcasts of constants into invalid IR.
    let x = p.hidden(&constant);
    let counts: Vec<u32> = (1..=bits.min(32))
        .filter(|&count| bits % count == 0 && (count < bits || count <= 8 || count.is_power_of_two()))
        .collect();
    let count = p.pick(&counts);
    let is_float = matches!(bits / count, 16 | 32 | 64) && p.rng.bool();
    let lane = if is_float { Type::Float(bits / count) } else { Type::Int(bits / count) };
    let to = if count == 1 && !p.one_in(4) { lane } else { lane.times(count) };
    let result = p.bitcast(&x, &to);
    p.tamed(result)
}

fn select(p: &mut Program) -> Value {
    let ty = p.some_type(|_| true, |rng| Type::any(rng, 2));
    let condition = if p.rng.bool() { BOOL } else { ty.with_lane(BOOL) };
    let [condition, x, y] = [&condition, &ty, &ty].map(|ty| p.operand(ty));
    p.select(&condition, &x, &y)
}
