//! Makes the memory semantics of an atomic instruction mean in SPIR-V what its order means in OpenCL C.

use llspv_grammar::MemorySemantics;
use llspv_grammar::Opcode::{self, AtomicCompareExchange, AtomicFlagClear, AtomicLoad, AtomicStore};
use llspv_ir::{AddressSpace, BinaryOp, Builder, Value};

use crate::values::BuilderExt;

/// The bits of memory semantics that state an order, as opposed to a kind of memory.
pub(crate) const ORDER_BITS: u32 = 0x1e;

/// An order in OpenCL C applies to the memory that the atomic object is in. SPIR-V's semantics order only the kinds of
/// memory that they name, so that kind is added.
pub(super) fn name_ordered_memory(
    b: &mut Builder,
    opcode: Opcode,
    space: AddressSpace,
    operands: &mut [Value],
) {
    let memory = match space {
        AddressSpace::GLOBAL => MemorySemantics::CROSS_WORKGROUP_MEMORY,
        AddressSpace::LOCAL => MemorySemantics::WORKGROUP_MEMORY,
        _ => MemorySemantics::CROSS_WORKGROUP_MEMORY | MemorySemantics::WORKGROUP_MEMORY,
    };
    let is_swap = matches!(opcode, Opcode::AtomicCompareExchange | Opcode::AtomicCompareExchangeWeak);
    for semantics in operands.iter_mut().skip(2).take(1 + usize::from(is_swap)) {
        let is_relaxed = b.as_int(*semantics).is_some_and(|word| word & u64::from(ORDER_BITS) == 0);
        if !is_relaxed {
            *semantics = b.fold(BinaryOp::Or, *semantics, b.int(b.type_of(*semantics), memory.bits().into()));
        }
    }
}

/// SPIR-V forbids a compare-and-swap to have a stronger order on failure than on success.
fn strengthen_success(b: &Builder, equal: &mut Value, unequal: Value) {
    let mask = |value| b.as_int(value).map(|bits| MemorySemantics::from_bits_retain(bits as u32));
    let (Some(success), Some(failure)) = (mask(*equal), mask(unequal)) else { return };
    let order = MemorySemantics::from_bits_retain(ORDER_BITS);
    let acquires = failure.intersects(MemorySemantics::ACQUIRE | MemorySemantics::ACQUIRE_RELEASE);
    if failure.contains(MemorySemantics::SEQUENTIALLY_CONSISTENT) {
        *equal = b.i32(((success - order) | failure).bits());
    } else if acquires && !success.intersects(order) {
        *equal = b.i32((success | (failure - order) | MemorySemantics::ACQUIRE).bits());
    }
}

/// A load, or a failed compare-and-swap, writes nothing, so it cannot release. A store reads nothing, so it cannot
/// acquire. Source code may ask for either, but SPIR-V forbids it.
pub(super) fn drop_impossible_order(b: &Builder, opcode: Opcode, operands: &mut [Value]) {
    let (semantics, possible) = match (opcode, operands) {
        (AtomicCompareExchange, [_, _, equal, unequal, ..]) => {
            strengthen_success(b, equal, *unequal);
            (unequal, MemorySemantics::ACQUIRE)
        }
        (AtomicLoad, [_, _, semantics]) => (semantics, MemorySemantics::ACQUIRE),
        (AtomicFlagClear | AtomicStore, [_, _, semantics, ..]) => (semantics, MemorySemantics::RELEASE),
        _ => return,
    };
    let Some(bits) = b.as_int(*semantics) else { return };
    let mut mask = MemorySemantics::from_bits_retain(bits as u32);
    let is_asked_for = mask.intersects(possible | MemorySemantics::ACQUIRE_RELEASE);
    mask -= MemorySemantics::ACQUIRE | MemorySemantics::RELEASE | MemorySemantics::ACQUIRE_RELEASE;
    mask.set(possible, is_asked_for);
    *semantics = b.i32(mask.bits());
}
