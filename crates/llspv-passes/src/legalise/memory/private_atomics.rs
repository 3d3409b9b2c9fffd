//! Atomics on private memory become plain accesses. The OpenCL environment leaves them undefined, and no other
//! work-item can see the difference.
//!
//! ```text
//! %old = OpAtomicIAdd %variable, %scope, %order, 5      %old = load %variable
//!                                                       %new = add %old, 5
//!                                                       store %new, %variable
//! ```
//!
//! A generic pointer counts only if it can be traced to private memory. A test at run time would not do: on some
//! drivers `to_private` succeeds for every pointer.

use llspv_grammar::{Class, Opcode, OpenClStd};
use llspv_ir::analysis::PointerTracer;
use llspv_ir::{
    AddressSpace, BinaryOp, Body, Builder, Edit, Inst, IntPredicate, Kinds, Op, Result, Type, Value,
};

use crate::legalise::context::Context;

fn is_atomic(op: Op) -> bool {
    matches!(op, Op::Spirv(opcode) if opcode.class() == Class::Atomic)
}

pub fn run(cx: Context, body: &mut Body) -> Result<()> {
    let module = cx.module;
    if !body.may_have(Kinds::SPIRV, is_atomic) {
        return Ok(());
    }
    let space = |pointer| module.types.space(body.type_of(module, pointer));
    let pointers: Vec<Value> = (body.insts().filter(|&inst| is_atomic(body[inst].op)))
        .map(|inst| body.operands(inst)[0])
        .filter(|&pointer| matches!(space(pointer), Some(AddressSpace::PRIVATE | AddressSpace::GENERIC)))
        .collect();
    if pointers.is_empty() {
        return Ok(());
    }
    let derivations = PointerTracer::new(module, body).derivations(pointers.iter().copied());
    let maybe_shared = derivations.derived_from(|origin| space(origin) != Some(AddressSpace::PRIVATE));
    let is_private = |pointer| {
        space(pointer) == Some(AddressSpace::PRIVATE)
            || (derivations.contains(pointer) && !maybe_shared.contains(&pointer))
    };
    let mut is_plain = vec![false; body.inst_count()];
    for inst in body.insts().filter(|&inst| is_atomic(body[inst].op)) {
        is_plain[inst.index()] = is_private(body.operands(inst)[0]);
    }
    body.rewrite(module, |b, inst| match b.body[inst].op {
        Op::Spirv(opcode) if is_plain[inst.index()] => Ok(without_atomicity(b, inst, opcode)),
        _ => Ok(Edit::Keep),
    })
}

fn without_atomicity(b: &mut Builder, inst: Inst, opcode: Opcode) -> Edit {
    use Opcode::*;
    let operands = b.operands(inst);
    let (pointer, last) = (operands[0], operands[operands.len() - 1]);
    let ty = match opcode {
        AtomicFlagTestAndSet | AtomicFlagClear => Type::I32,
        AtomicStore => b.type_of(last),
        _ => b.body[inst].ty,
    };
    let align = b.module.align_of(ty);
    if matches!(opcode, AtomicStore | AtomicFlagClear) {
        b.store(pointer, if opcode == AtomicStore { last } else { b.null(ty) }, align);
        return Edit::Remove;
    }
    let old = b.load(ty, pointer, align);
    let new = match opcode {
        AtomicLoad => return Edit::Replace(old),
        AtomicFlagTestAndSet => {
            b.store(pointer, b.i32(1), align);
            return Edit::Replace(b.icmp_int(IntPredicate::Ne, old, 0));
        }
        AtomicExchange => last,
        AtomicCompareExchange | AtomicCompareExchangeWeak => {
            let matches = b.icmp(IntPredicate::Eq, old, last);
            b.select(matches, operands[4], old)
        }
        AtomicIIncrement => b.binary_int(BinaryOp::Add, old, 1),
        AtomicIDecrement => b.binary_int(BinaryOp::Sub, old, 1),
        _ => match combining_operation(opcode) {
            Some(op) => b.push(op, ty, &[old, last]),
            None => return Edit::Keep,
        },
    };
    b.store(pointer, new, align);
    Edit::Replace(old)
}

fn combining_operation(opcode: Opcode) -> Option<Op> {
    Some(match opcode {
        Opcode::AtomicIAdd => Op::Binary(BinaryOp::Add),
        Opcode::AtomicISub => Op::Binary(BinaryOp::Sub),
        Opcode::AtomicAnd => Op::Binary(BinaryOp::And),
        Opcode::AtomicOr => Op::Binary(BinaryOp::Or),
        Opcode::AtomicXor => Op::Binary(BinaryOp::Xor),
        Opcode::AtomicFAddEXT => Op::Binary(BinaryOp::FAdd),
        Opcode::AtomicSMin => Op::OpenCl(OpenClStd::SMin),
        Opcode::AtomicUMin => Op::OpenCl(OpenClStd::UMin),
        Opcode::AtomicSMax => Op::OpenCl(OpenClStd::SMax),
        Opcode::AtomicUMax => Op::OpenCl(OpenClStd::UMax),
        Opcode::AtomicFMinEXT => Op::OpenCl(OpenClStd::Fmin),
        Opcode::AtomicFMaxEXT => Op::OpenCl(OpenClStd::Fmax),
        _ => return None,
    })
}
