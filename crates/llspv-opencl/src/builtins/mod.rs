//! The builtins of OpenCL C, to and from operations.
//!
//! [`table`] gives each name its operation and its [`Shape`], which says how the call's arguments and the
//! operation's operands make each other. A shape has two functions, side by side: one lowers a
//! [`Call`] and one spells an [`Operation`]. Either gives `None`, before it builds anything with an effect,
//! if the types are not the builtin's.

pub(crate) mod atomics;
mod barriers;
mod conversions;
mod dot_products;
pub(crate) mod form;
mod groups;
pub(crate) mod images;
pub(crate) mod memory;
pub(crate) mod memory_model;
pub(crate) mod ranges;
mod relations;
pub(crate) mod samplers;
pub(crate) mod table;
mod vector_memory;
pub(crate) mod work_items;

use llspv_grammar::{MemorySemantics, Scope};
use llspv_ir::{AddressSpace, Value};

use crate::forward::Call;
use crate::reverse::Operation;
pub(crate) use conversions::{Modifiers, spell_vector_cast};
use table::Row;

/// Whether OpenCL C's compilers mangle the name of this builtin.
pub(crate) fn is_mangled(name: &str) -> bool {
    name != "printf" && (!name.starts_with("__") || name.starts_with("__builtin_spirv_"))
}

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

impl Row {
    /// Builds what a call of this builtin does. `infix` is the part of the callee's name at the `*`.
    pub fn lower(&self, call: &mut Call, infix: &str) -> Option<Value> {
        match self.shape {
            Shape::Plain(form) => form.lower(call, self, infix),
            Shape::WorkItem(answer) => answer.lower(call, self),
            Shape::IntegerDot => dot_products::lower(call, self, infix),
            Shape::Relation { operands } => relations::lower(call, self, operands),
            Shape::SignBits => relations::lower_sign_bits(call, self),
            Shape::Conversion => conversions::lower(call, infix),
            Shape::VectorLoad { of_halves } => vector_memory::lower_load(call, self, infix, of_halves),
            Shape::VectorStore { of_halves } => vector_memory::lower_store(call, self, infix, of_halves),
            Shape::ToSpace(space) => memory::lower_to_space(call, space),
            Shape::GetFence => memory::lower_get_fence(call),
            Shape::Print => memory::lower_printf(call),
            Shape::OldBarrier => {
                barriers::lower(call, self, Scope::Workgroup, MemorySemantics::SEQUENTIALLY_CONSISTENT)
            }
            Shape::Barrier(group, order) => barriers::lower(call, self, group, order),
            Shape::OldFence(order) => barriers::lower_old_fence(call, order),
            Shape::WorkItemFence => barriers::lower_fence(call),
            Shape::OldAtomic => atomics::lower_old(call, self, infix),
            Shape::Atomic => atomics::lower(call, self, infix),
            Shape::CompareExchange => atomics::lower_compare_exchange(call, infix),
            Shape::AtomicInit => atomics::lower_init(call),
            Shape::OldAtomicStandIn | Shape::AtomicStandIn => None,
            Shape::ReadImage => images::lower_read(call, infix),
            Shape::WriteImage => images::lower_write(call, infix),
            Shape::ImageSize(extent) => images::lower_size(call, extent),
            Shape::ImageQuery { first } => images::lower_query(call, self, first),
            Shape::SamplerLiteral => samplers::lower(call),
            Shape::Range => ranges::lower(call, infix),
            Shape::WorkGroupBroadcast => groups::lower_broadcast(call),
            Shape::BlockPrefetch => groups::lower_block_prefetch(call, infix),
        }
    }

    /// Builds a call of this builtin that does what `operation`, one of this row's, does.
    pub fn spell(&self, operation: &mut Operation) -> Option<Value> {
        match self.shape {
            Shape::Plain(form) => form.spell(operation, self),
            Shape::WorkItem(answer) => answer.spell(operation, self.name),
            Shape::IntegerDot => dot_products::spell(operation, self),
            Shape::Relation { .. } => relations::spell(operation, self),
            Shape::SignBits => relations::spell_sign_bits(operation, self),
            Shape::Conversion => conversions::spell(operation),
            Shape::VectorLoad { .. } => vector_memory::spell_load(operation, self),
            Shape::VectorStore { .. } => vector_memory::spell_store(operation, self),
            Shape::ToSpace(space) => memory::spell_to_space(operation, self, space),
            Shape::GetFence => memory::spell_get_fence(operation, self),
            Shape::Print => memory::spell_printf(operation, self),
            Shape::OldBarrier => barriers::spell_old(operation, self),
            Shape::Barrier(group, _) => barriers::spell(operation, self, group),
            Shape::OldFence(_) => barriers::spell_old_fence(operation, self),
            Shape::WorkItemFence => barriers::spell_fence(operation, self),
            Shape::OldAtomic | Shape::OldAtomicStandIn => atomics::spell_old(operation, self),
            Shape::Atomic | Shape::AtomicStandIn => atomics::spell(operation, self),
            Shape::CompareExchange => atomics::spell_compare_exchange(operation, self),
            Shape::AtomicInit => None,
            Shape::ReadImage => images::spell_read(operation, self),
            Shape::WriteImage => images::spell_write(operation, self),
            Shape::ImageSize(_) => images::spell_size(operation),
            Shape::ImageQuery { first } => images::spell_query(operation, self, first),
            Shape::SamplerLiteral => samplers::spell(operation, self),
            Shape::Range => ranges::spell(operation, self),
            Shape::WorkGroupBroadcast => groups::spell_broadcast(operation, self),
            Shape::BlockPrefetch => groups::spell_block_prefetch(operation, self),
        }
    }
}
