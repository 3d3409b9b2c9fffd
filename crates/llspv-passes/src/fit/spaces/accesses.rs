//! Which operands of an instruction are addresses that it goes to.

use llspv_grammar::{Class, Opcode, OpenClStd};
use llspv_ir::{Body, Inst, Module, Op};

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum AccessKind {
    /// A read that has an equivalent for constant memory.
    Read,
    /// It may read too.
    Write,
    /// An operation that constant memory does not have, though it may only read.
    Special,
}

/// `None` if operand `index` is no pointer, or if `inst` only takes it as a value.
pub fn access_kind(module: &Module, body: &Body, inst: Inst, index: usize) -> Option<AccessKind> {
    use AccessKind::{Read, Special, Write};
    use OpenClStd::{Prefetch, Printf, VloadHalf, VloadHalfn, VloadaHalfn, Vloadn};
    if !module.types.is_pointer(body.type_of(module, body.operands(inst)[index])) {
        return None;
    }
    match (body[inst].op, index) {
        (Op::Load(_) | Op::Spirv(Opcode::Load | Opcode::AtomicLoad), 0) => Some(Read),
        (Op::Store(_) | Op::Spirv(Opcode::Store) | Op::MemSet(_), 0) => Some(Write),
        (Op::AtomicRmw(..) | Op::CmpXchg { .. }, 0) => Some(Write),
        (
            Op::MemCopy { .. } | Op::MemMove { .. } | Op::Spirv(Opcode::CopyMemory | Opcode::CopyMemorySized),
            _,
        ) => Some(if index == 0 { Write } else { Read }),
        (Op::OpenCl(Vloadn | VloadHalf | VloadHalfn | VloadaHalfn | Prefetch), _) => Some(Read),
        // A string must be given in its own space.
        (Op::OpenCl(Printf), _) => Some(Read),
        (Op::OpenCl(_), _) => Some(Write),
        (Op::Spirv(opcode), _) if opcode.class() == Class::Atomic => (index == 0).then_some(Write),
        (Op::Spirv(Opcode::Store | Opcode::SizeOf | Opcode::GenericPtrMemSemantics), _) => None,
        (op, _) if compares_pointers(op) || body[inst].ty.has_pointers() => None,
        (Op::Spirv(_), _) => Some(Special),
        _ => None,
    }
}

/// Whether an operation takes two pointers that must be of one type, if it takes any.
pub fn compares_pointers(op: Op) -> bool {
    matches!(op, Op::ICmp(_) | Op::Spirv(Opcode::PtrEqual | Opcode::PtrNotEqual | Opcode::PtrDiff))
}
