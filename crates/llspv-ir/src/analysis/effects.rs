//! What an instruction does with a pointer that it is given.

use crate::{Body, CastOp, Inst, Intrinsic, Module, Op, ValueFlags};

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum PointerUse {
    /// It neither accesses the memory nor keeps the address.
    Inspects,
    /// Its result is the same address, or one at an offset from it.
    Derives,
    Reads,
    /// It may write the memory, and read it too.
    Writes,
    /// It may pass the address on, after which anything may be done through it.
    Captures,
}

/// What `inst` does with its operand number `index`, which is a pointer or an integer that was cast from one.
pub fn pointer_use(module: &Module, body: &Body, inst: Inst, index: usize) -> PointerUse {
    use CastOp::{AddrSpaceCast, Bitcast, IntToPtr, PtrToInt};
    use PointerUse::*;
    let is_pointer = body.type_of(module, body.operands(inst)[index]).has_pointers();
    match (body[inst].op, index) {
        (Op::ICmp(_) | Op::DebugDeclare | Op::DebugValue, _) => Inspects,
        (Op::Cast(Bitcast | AddrSpaceCast | PtrToInt | IntToPtr) | Op::Freeze, _) => Derives,
        _ if !is_pointer => Captures,
        (Op::Gep { .. }, 0) => Derives,
        (Op::Intrinsic(Intrinsic::LifetimeStart | Intrinsic::LifetimeEnd), _) => Inspects,
        (Op::Load(_), 0) | (Op::MemCopy { .. } | Op::MemMove { .. }, 1) => Reads,
        (Op::Store(_) | Op::AtomicRmw(..) | Op::CmpXchg { .. }, 0) => Writes,
        (Op::MemCopy { .. } | Op::MemMove { .. } | Op::MemSet(_) | Op::OpenCl(_), _) => Writes,
        (Op::Call { attributes, .. }, 1..) => {
            let of_callee = body.callee(module, inst).map(|callee| module.functions[callee].attributes);
            let lists = [attributes].into_iter().chain(of_callee);
            argument_use(lists.map(|list| module.attributes(list).param(index - 1).flags).collect())
        }
        _ => Captures,
    }
}

fn argument_use(flags: ValueFlags) -> PointerUse {
    if flags.contains(ValueFlags::BY_VALUE) {
        PointerUse::Reads
    } else if !flags.contains(ValueFlags::NO_CAPTURE) {
        PointerUse::Captures
    } else if flags.intersects(ValueFlags::READ_ONLY | ValueFlags::READ_NONE) {
        PointerUse::Reads
    } else {
        PointerUse::Writes
    }
}
