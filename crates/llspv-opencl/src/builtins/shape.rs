//! The ways in which a builtin's arguments correspond to its operation's operands.

use llspv_grammar::{MemorySemantics, Scope};
use llspv_ir::{AddressSpace, Value};

use super::row::Row;
use super::{
    atomics, barriers, conversions, dot_products, form, groups, images, memory, ranges, relations, samplers,
    vector_memory, work_items,
};
use crate::calls::{Call, Operation};

/// `Old` marks the builtins of OpenCL 1.2. A stand-in is written for an operation that has no builtin of its own, and is
/// never read.
#[derive(Clone, Copy)]
pub(crate) enum Shape {
    /// Arguments and operands match one for one, but for those that the name implies.
    Plain(form::Form),
    WorkItem(work_items::Answer),
    IntegerDot,
    Relation {
        operands: usize,
    },
    SignBits,
    Conversion,
    VectorLoad {
        of_halves: bool,
    },
    VectorStore {
        of_halves: bool,
    },
    ToSpace(AddressSpace),
    GetFence,
    Print,
    OldBarrier,
    Barrier(Scope, MemorySemantics),
    OldFence(MemorySemantics),
    WorkItemFence,
    OldAtomic,
    OldAtomicStandIn,
    Atomic,
    AtomicStandIn,
    CompareExchange,
    AtomicInit,
    ReadImage,
    WriteImage,
    ImageSize(images::Extent),
    /// OpenCL's enumerants start at `first`, and SPIR-V's at zero.
    ImageQuery {
        first: u32,
    },
    SamplerLiteral,
    Range,
    WorkGroupBroadcast,
    BlockPrefetch,
}

impl Shape {
    /// Builds what a call of the row's builtin does. `infix` is the part of the callee's name at the `*`.
    pub fn lower(self, call: &mut Call, row: &Row, infix: &str) -> Option<Value> {
        match self {
            Self::Plain(form) => form.lower(call, row, infix),
            Self::WorkItem(answer) => answer.lower(call, row),
            Self::IntegerDot => dot_products::lower(call, row, infix),
            Self::Relation { operands } => relations::lower(call, row, operands),
            Self::SignBits => relations::lower_sign_bits(call, row),
            Self::Conversion => conversions::lower(call, infix),
            Self::VectorLoad { of_halves } => vector_memory::lower_load(call, row, infix, of_halves),
            Self::VectorStore { of_halves } => vector_memory::lower_store(call, row, infix, of_halves),
            Self::ToSpace(space) => memory::lower_to_space(call, space),
            Self::GetFence => memory::lower_get_fence(call),
            Self::Print => memory::lower_printf(call),
            Self::OldBarrier => {
                barriers::lower(call, row, Scope::Workgroup, MemorySemantics::SEQUENTIALLY_CONSISTENT)
            }
            Self::Barrier(group, order) => barriers::lower(call, row, group, order),
            Self::OldFence(order) => barriers::lower_old_fence(call, order),
            Self::WorkItemFence => barriers::lower_fence(call),
            Self::OldAtomic => atomics::lower_old(call, row, infix),
            Self::Atomic => atomics::lower(call, row, infix),
            Self::CompareExchange => atomics::lower_compare_exchange(call, infix),
            Self::AtomicInit => atomics::lower_init(call),
            Self::OldAtomicStandIn | Self::AtomicStandIn => None,
            Self::ReadImage => images::lower_read(call, infix),
            Self::WriteImage => images::lower_write(call, infix),
            Self::ImageSize(extent) => images::lower_size(call, extent),
            Self::ImageQuery { first } => images::lower_query(call, row, first),
            Self::SamplerLiteral => samplers::lower(call),
            Self::Range => ranges::lower(call, infix),
            Self::WorkGroupBroadcast => groups::lower_broadcast(call),
            Self::BlockPrefetch => groups::lower_block_prefetch(call, infix),
        }
    }

    /// Builds a call of the row's builtin that does what `operation`, one of the row's, does.
    pub fn spell(self, operation: &mut Operation, row: &Row) -> Option<Value> {
        match self {
            Self::Plain(form) => form.spell(operation, row),
            Self::WorkItem(answer) => answer.spell(operation, row.name),
            Self::IntegerDot => dot_products::spell(operation, row),
            Self::Relation { .. } => relations::spell(operation, row),
            Self::SignBits => relations::spell_sign_bits(operation, row),
            Self::Conversion => conversions::spell(operation),
            Self::VectorLoad { .. } => vector_memory::spell_load(operation, row),
            Self::VectorStore { .. } => vector_memory::spell_store(operation, row),
            Self::ToSpace(space) => memory::spell_to_space(operation, row, space),
            Self::GetFence => memory::spell_get_fence(operation, row),
            Self::Print => memory::spell_printf(operation, row),
            Self::OldBarrier => barriers::spell_old(operation, row),
            Self::Barrier(group, _) => barriers::spell(operation, row, group),
            Self::OldFence(_) => barriers::spell_old_fence(operation, row),
            Self::WorkItemFence => barriers::spell_fence(operation, row),
            Self::OldAtomic | Self::OldAtomicStandIn => atomics::spell_old(operation, row),
            Self::Atomic | Self::AtomicStandIn => atomics::spell(operation, row),
            Self::CompareExchange => atomics::spell_compare_exchange(operation, row),
            Self::AtomicInit => None,
            Self::ReadImage => images::spell_read(operation, row),
            Self::WriteImage => images::spell_write(operation, row),
            Self::ImageSize(_) => images::spell_size(operation),
            Self::ImageQuery { first } => images::spell_query(operation, row, first),
            Self::SamplerLiteral => samplers::spell(operation, row),
            Self::Range => ranges::spell(operation, row),
            Self::WorkGroupBroadcast => groups::spell_broadcast(operation, row),
            Self::BlockPrefetch => groups::spell_block_prefetch(operation, row),
        }
    }
}
