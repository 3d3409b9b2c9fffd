//! Turns atomics on 8 and 16 bits, which OpenCL C lacks, into LLVM's own.
//!
//! ```text
//! %old = OpAtomicIAdd i8 %p, Device, Relaxed, %x      %old = atomicrmw add ptr %p, i8 %x syncscope("device") monotonic
//! ```

use llspv_grammar::Opcode::{self, *};
use llspv_ir::{Access, Builder, Op, Ordering, RmwOp, SyncScope, Type, Value};

use crate::builtins::atomics::fits;

pub(super) fn expand(b: &mut Builder, opcode: Opcode, result: Type, operands: &[Value]) -> Option<Value> {
    let &[pointer, scope, semantics, ref rest @ ..] = operands else { return None };
    let ty = rest.last().map_or(result, |&value| b.type_of(value));
    if !matches!(ty, Type::I8 | Type::I16) || !fits(b, opcode, result, operands) {
        return None;
    }
    // A scope that is chosen at run time may be the widest.
    let scope = b.sync_scope(scope).unwrap_or(SyncScope::System);
    let access = Access { align: Some(b.module.align_of(ty)), ordering: b.ordering(semantics), scope };
    let mut modify = |op, value| b.push(Op::AtomicRmw(op, access), ty, &[pointer, value]);
    Some(match (opcode, rest) {
        (AtomicExchange, &[value]) => modify(RmwOp::Xchg, value),
        (AtomicIAdd, &[value]) => modify(RmwOp::Add, value),
        (AtomicISub, &[value]) => modify(RmwOp::Sub, value),
        (AtomicAnd, &[value]) => modify(RmwOp::And, value),
        (AtomicOr, &[value]) => modify(RmwOp::Or, value),
        (AtomicXor, &[value]) => modify(RmwOp::Xor, value),
        (AtomicSMin, &[value]) => modify(RmwOp::Min, value),
        (AtomicSMax, &[value]) => modify(RmwOp::Max, value),
        (AtomicUMin, &[value]) => modify(RmwOp::UMin, value),
        (AtomicUMax, &[value]) => modify(RmwOp::UMax, value),
        (AtomicIIncrement, []) => b.push(Op::AtomicRmw(RmwOp::Add, access), ty, &[pointer, b.int(ty, 1)]),
        (AtomicIDecrement, []) => b.push(Op::AtomicRmw(RmwOp::Sub, access), ty, &[pointer, b.int(ty, 1)]),
        (AtomicLoad, []) => {
            b.push(Op::Load(Access { ordering: for_load(access.ordering), ..access }), ty, &[pointer])
        }
        (AtomicStore, &[value]) => b.push(
            Op::Store(Access { ordering: for_store(access.ordering), ..access }),
            result,
            &[pointer, value],
        ),
        (AtomicCompareExchange | AtomicCompareExchangeWeak, &[unequal, new, expected]) => {
            let op = Op::CmpXchg { access, failure: for_load(b.ordering(unequal)) };
            let pair = b.push(
                op,
                b.module.types.literal_struct(&[ty, Type::BOOL], false),
                &[pointer, expected, new],
            );
            b.extract(pair, 0)
        }
        _ => return None,
    })
}

/// LLVM lets no load release.
fn for_load(ordering: Ordering) -> Ordering {
    match ordering {
        Ordering::Release => Ordering::Monotonic,
        Ordering::AcquireRelease => Ordering::Acquire,
        _ => ordering,
    }
}

/// LLVM lets no store acquire.
fn for_store(ordering: Ordering) -> Ordering {
    match ordering {
        Ordering::Acquire => Ordering::Monotonic,
        Ordering::AcquireRelease => Ordering::Release,
        _ => ordering,
    }
}
