//! OpenCL's memory scopes, orders and fence flags, to and from SPIR-V's scopes and semantics. Constants
//! stay constants; any other value is translated by the code that is built.

use llspv_grammar::{MemorySemantics, Scope};
use llspv_ir::{BinaryOp, Builder, IntPredicate, Type, Value};

use crate::calls::{Arg, ORDER_BITS, Style};
use crate::values::BuilderExt;

/// Each value in OpenCL and in SPIR-V. The strongest is first, and stands for any that is not listed.
type Pairs = [(u32, u32); 5];

const SCOPES: Pairs = [
    (3, Scope::CrossDevice as u32),
    (2, Scope::Device as u32),
    (1, Scope::Workgroup as u32),
    (4, Scope::Subgroup as u32),
    (0, Scope::Invocation as u32),
];

const ORDERS: Pairs = [
    (5, MemorySemantics::SEQUENTIALLY_CONSISTENT.bits()),
    (4, MemorySemantics::ACQUIRE_RELEASE.bits()),
    (3, MemorySemantics::RELEASE.bits()),
    (2, MemorySemantics::ACQUIRE.bits()),
    (0, 0),
];

/// Fence flags, and how far they are shifted left in memory semantics: local and global memory, then images.
const FLAGS: [(u32, u32); 2] = [(0b011, 8), (0b100, 9)];

fn translate(b: &mut Builder, value: Value, [(_, strongest), rest @ ..]: Pairs) -> Value {
    let value = b.resize_int(value, Type::I32);
    if let Some(word) = b.as_int(value) {
        return b.i32(rest.iter().find(|pair| u64::from(pair.0) == word).map_or(strongest, |pair| pair.1));
    }
    rest.iter().fold(b.i32(strongest), |otherwise, &(from, to)| {
        let matches = b.icmp_int(IntPredicate::Eq, value, from.into());
        b.select(matches, b.i32(to), otherwise)
    })
}

fn reversed(pairs: Pairs) -> Pairs {
    pairs.map(|(opencl, spirv)| (spirv, opencl))
}

pub(super) fn lower_scope(b: &mut Builder, scope: Value) -> Value {
    translate(b, scope, SCOPES)
}

pub(super) fn spell_scope(b: &mut Builder, scope: Value) -> Arg {
    Arg(translate(b, scope, reversed(SCOPES)), Style::MEMORY_SCOPE)
}

pub(super) fn lower_order(b: &mut Builder, order: Value) -> Value {
    translate(b, order, ORDERS)
}

pub(super) fn spell_order(b: &mut Builder, semantics: Value) -> Arg {
    let semantics = b.resize_int(semantics, Type::I32);
    let order = b.fold(BinaryOp::And, semantics, b.i32(ORDER_BITS));
    Arg(translate(b, order, reversed(ORDERS)), Style::MEMORY_ORDER)
}

/// The semantics that have `flags` and `order`. The flags are OpenCL's and the order is SPIR-V's.
pub(super) fn lower_flags(b: &mut Builder, flags: Value, order: Value) -> Value {
    let flags = b.resize_int(flags, Type::I32);
    FLAGS.iter().fold(order, |semantics, &(mask, shift)| {
        let bits = b.fold(BinaryOp::And, flags, b.i32(mask));
        let bits = b.fold(BinaryOp::Shl, bits, b.i32(shift));
        b.fold(BinaryOp::Or, bits, semantics)
    })
}

pub(super) fn spell_flags(b: &mut Builder, semantics: Value) -> Arg {
    let semantics = b.resize_int(semantics, Type::I32);
    let [memory, images] = FLAGS.map(|(mask, shift)| {
        let bits = b.fold(BinaryOp::LShr, semantics, b.i32(shift));
        b.fold(BinaryOp::And, bits, b.i32(mask))
    });
    Arg(b.fold(BinaryOp::Or, memory, images), Style::UNSIGNED)
}
