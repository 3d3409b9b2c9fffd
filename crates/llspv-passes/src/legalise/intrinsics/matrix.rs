//! Matrices, which LLVM holds as vectors, one column after another.
//!
//! ```text
//! matrix.transpose(%m, 2, 3)    =>    shufflevector %m, %m, <0, 2, 4, 1, 3, 5>
//! ```

use llspv_ir::{BinaryOp, Builder, Inst, Op, Result, Value};

use crate::legalise::context::{Context, in_place_of};
use crate::legalise::types::vectors::lanes_of;

/// The verifier has checked that sizes are constants, and that they fit the vectors.
fn size(b: &Builder, operand: Value) -> usize {
    b.as_int(operand).unwrap_or(1) as usize
}

pub fn transpose(b: &mut Builder, operands: &[Value]) -> Value {
    let (matrix, rows, columns) = (operands[0], size(b, operands[1]), size(b, operands[2]));
    let source = |lane| Some((lane % columns * rows + lane / columns) as u32);
    b.shuffle(matrix, matrix, (0..rows * columns).map(source))
}

/// Each element is a sum of products in order, which fuse only if the call's flags allow it.
pub fn multiply(cx: Context, b: &mut Builder, inst: Inst) -> Result<Value> {
    let (ty, operands) = (b.body[inst].ty, b.operands(inst));
    let [rows, inner, columns] = [2, 3, 4].map(|index| size(b, operands[index]));
    cx.afford(b.body.inst_count().saturating_add((2 * rows * inner).saturating_mul(columns)))?;
    let [left, right] = [0, 1].map(|index| lanes_of(b, operands[index]));
    let [add, multiply] =
        if ty.has_floats() { [BinaryOp::FAdd, BinaryOp::FMul] } else { [BinaryOp::Add, BinaryOp::Mul] };
    let mut apply = |op, x, y| in_place_of(b, inst, Op::Binary(op), b.type_of(x), &[x, y]);
    let mut elements = Vec::new();
    for column in right.chunks(inner) {
        for row in 0..rows {
            let first = apply(multiply, left[row], column[0]);
            elements.push((1..inner).fold(first, |sum, step| {
                let product = apply(multiply, left[step * rows + row], column[step]);
                apply(add, sum, product)
            }));
        }
    }
    Ok(b.compose(ty, &elements))
}
