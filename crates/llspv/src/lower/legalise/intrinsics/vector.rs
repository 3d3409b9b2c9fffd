//! Reductions, and the intrinsics that are shuffles.

use llspv_ir::{BinaryOp, Builder, Intrinsic, Op, Type, Value};

use super::super::vectors::lanes_of;
use super::combine;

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
        (Intrinsic::VectorExtract, &[x, start]) => {
            let (start, available) = (u32::try_from(number(start)?).ok()?, module.types.lanes(b.type_of(x))?);
            (start + length <= available).then(|| ([x, x], (start..start + length).collect()))?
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

fn reduces_by(intrinsic: Intrinsic) -> Option<Op> {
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
