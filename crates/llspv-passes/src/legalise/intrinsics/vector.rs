//! Reductions, and the intrinsics that are shuffles.
//!
//! ```text
//! llvm.vector.reduce.add <3 x i32> %v     add (add %v[0], %v[1]), %v[2]
//! llvm.vector.reverse <3 x i32> %v        shufflevector %v, %v, <2, 1, 0>
//! ```

use llspv_ir::{BinaryOp, Builder, IntPredicate, Intrinsic, Op, Type, Value};

use super::combine;
use crate::legalise::types::vectors::lanes_of;

pub fn lower(b: &mut Builder, intrinsic: Intrinsic, ty: Type, operands: &[Value]) -> Option<Value> {
    if let Some(op) = reduces_by(intrinsic) {
        // In order, from the start value if there is one: floating-point sums depend on it.
        let values: Vec<Value> = operands.iter().flat_map(|&operand| lanes_of(b, operand)).collect();
        return values.into_iter().reduce(|so_far, lane| combine(b, op, so_far, lane));
    }
    let module = b.module;
    let length = module.types.lanes(ty)?;
    let number = |value: Value| i32::try_from(module.as_signed(value.as_const()?)?).ok();
    let (sources, lanes): (_, Vec<u32>) = match (intrinsic, operands) {
        (Intrinsic::VectorReverse, &[x]) => ([x, x], (0..length).rev().collect()),
        (Intrinsic::VectorSplice, &[x, y, offset]) => {
            let offset = number(offset)?;
            let start = u32::try_from(offset)
                .ok()
                .or(length.checked_add_signed(offset))
                .filter(|&it| it <= length)?;
            ([x, y], (start..start + length).collect())
        }
        (Intrinsic::VectorSpliceLeft | Intrinsic::VectorSpliceRight, &[x, y, offset]) => {
            let is_left = intrinsic == Intrinsic::VectorSpliceLeft;
            let Some(known) = b.as_int(offset) else {
                let start = if is_left { offset } else { b.binary(BinaryOp::Sub, b.i32(length), offset) };
                return Some(window(b, [x, y], b.i32(length), start));
            };
            // A greater offset gives poison.
            let offset = known.min(length.into()) as u32;
            let start = if is_left { offset } else { length - offset };
            ([x, y], (start..start + length).collect())
        }
        (Intrinsic::PartialReduceAdd | Intrinsic::PartialReduceFAdd, &[sums, terms]) => {
            let add = if ty.has_floats() { BinaryOp::FAdd } else { BinaryOp::Add };
            let starts = (0..module.types.lanes(b.type_of(terms))?).step_by(length as usize);
            return Some(starts.fold(sums, |sums, start| {
                let part = b.shuffle(terms, terms, (start..start + length).map(Some));
                b.binary(add, sums, part)
            }));
        }
        (Intrinsic::VectorExtract, &[x, start]) => {
            let (start, available) = (u32::try_from(number(start)?).ok()?, module.types.lanes(b.type_of(x))?);
            if start + length > available {
                return None;
            }
            ([x, x], (start..start + length).collect())
        }
        (Intrinsic::VectorInsert, &[x, part, start]) => {
            let (start, count) = (u32::try_from(number(start)?).ok()?, module.types.lanes(b.type_of(part))?);
            let widened = b.shuffle(part, part, (0..length).map(|lane| Some(lane % count)));
            let source =
                |lane| if (start..start + count).contains(&lane) { length + lane - start } else { lane };
            ([x, widened], (0..length).map(source).collect())
        }
        _ => return None,
    };
    Some(b.shuffle(sources[0], sources[1], lanes.into_iter().map(Some)))
}

/// The lanes from `start` on, of the first `first_length` lanes of `first` followed by those of `second`.
pub fn window(b: &mut Builder, [first, second]: [Value; 2], first_length: Value, start: Value) -> Value {
    let (types, ty) = (&b.module.types, b.type_of(first));
    let pick = |lane: u32| {
        let index = b.binary_int(BinaryOp::Add, start, lane.into());
        let (is_first, rest) =
            (b.icmp(IntPredicate::Ult, index, first_length), b.binary(BinaryOp::Sub, index, first_length));
        let [early, late] =
            [[first, index], [second, rest]].map(|at| b.push(Op::ExtractElement, types.scalar(ty), &at));
        b.select(is_first, early, late)
    };
    let lanes: Vec<Value> = (0..types.lanes(ty).unwrap_or(0)).map(pick).collect();
    b.compose(ty, &lanes)
}

/// The operation that a `vector.reduce.*` applies from lane to lane.
pub fn reduces_by(intrinsic: Intrinsic) -> Option<Op> {
    use Intrinsic::*;
    Some(match intrinsic {
        ReduceAdd => Op::Binary(BinaryOp::Add),
        ReduceMul => Op::Binary(BinaryOp::Mul),
        ReduceAnd => Op::Binary(BinaryOp::And),
        ReduceOr => Op::Binary(BinaryOp::Or),
        ReduceXor => Op::Binary(BinaryOp::Xor),
        ReduceFAdd => Op::Binary(BinaryOp::FAdd),
        ReduceFMul => Op::Binary(BinaryOp::FMul),
        ReduceSMax => Op::Intrinsic(SMax),
        ReduceSMin => Op::Intrinsic(SMin),
        ReduceUMax => Op::Intrinsic(UMax),
        ReduceUMin => Op::Intrinsic(UMin),
        ReduceFMax => Op::Intrinsic(MaxNum),
        ReduceFMin => Op::Intrinsic(MinNum),
        ReduceFMaximum => Op::Intrinsic(Maximum),
        ReduceFMinimum => Op::Intrinsic(Minimum),
        _ => return None,
    })
}
