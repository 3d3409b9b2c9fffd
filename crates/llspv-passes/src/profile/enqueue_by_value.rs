//! On request, gives `OpEnqueueKernel` and the kernel queries their ND Range and Local Size as values.
//!
//! ```text
//!                                               %r = load %ndrange_t %range
//!                                               %s = load i64 %size
//!                                               %t = trunc i32 %s
//! OpEnqueueKernel …, %range, …, %size           OpEnqueueKernel …, %r, …, %t
//! ```
//!
//! The specification asks for values, but drivers run only pointers, which are therefore the canonical form.

use llspv_grammar::Opcode::{EnqueueKernel, GetKernelNDrangeMaxSubGroupSize, GetKernelNDrangeSubGroupCount};
use llspv_ir::{Builder, Edit, Kinds, Module, Op, Result, Type, Value};

use super::rewrite_operations;
use crate::{Changed, Invariants, Pass, Session};

pub const PASS: Pass =
    Pass { name: "enqueue-by-value", needs: Invariants::NONE, leaves: Invariants::INSTRUCTIONS_CHOSEN, run };

/// How many operands `OpEnqueueKernel` has before its local sizes.
const FIRST_LOCAL_SIZE: usize = 10;

/// Which operand of an instruction is its ND Range.
fn range_index(op: Op) -> Option<usize> {
    match op {
        Op::Spirv(EnqueueKernel) => Some(2),
        Op::Spirv(GetKernelNDrangeMaxSubGroupSize | GetKernelNDrangeSubGroupCount) => Some(0),
        _ => None,
    }
}

fn run(module: &mut Module, session: &mut Session) -> Result<Changed> {
    if !session.options.enqueue_operands_by_value {
        return Ok(Changed::No);
    }
    rewrite_operations(
        module,
        Kinds::SPIRV,
        |op| range_index(op).is_some(),
        |b, inst| {
            let (range, mut operands) = (range_index(b.body[inst].op), b.operands(inst));
            for (index, operand) in operands.iter_mut().enumerate() {
                let Some(pointee) = b.module.types.pointee(b.type_of(*operand)) else { continue };
                if Some(index) == range {
                    *operand = load_range(b, *operand, pointee);
                } else if index >= FIRST_LOCAL_SIZE {
                    *operand = load_size(b, *operand, pointee);
                }
            }
            b.body.set_operands(inst, &operands);
            Edit::Keep
        },
    )
}

fn load_range(b: &mut Builder, pointer: Value, pointee: Type) -> Value {
    let types = &b.module.types;
    if types.as_struct(pointee).is_some_and(|range| !range.is_opaque()) {
        return b.load_aligned(pointee, pointer);
    }
    let sizes = types.array(b.module.size_type(), 3);
    b.load_aligned(types.literal_struct(&[Type::I32, sizes, sizes, sizes], false), pointer)
}

fn load_size(b: &mut Builder, pointer: Value, pointee: Type) -> Value {
    let stored = if matches!(pointee, Type::I32 | Type::I64) { pointee } else { b.module.size_type() };
    let size = b.load_aligned(stored, pointer);
    b.zext_or_trunc(size, Type::I32)
}
