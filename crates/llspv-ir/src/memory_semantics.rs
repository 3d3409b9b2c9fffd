//! The scope and the ordering that the operands of a SPIR-V atomic instruction state, in LLVM's terms.

use llspv_grammar::{MemorySemantics, Scope};

use crate::{Builder, Ordering, SyncScope, Value};

impl Builder<'_> {
    /// `None` if the scope is not a constant, or LLVM has none like it.
    pub fn sync_scope(&self, scope: Value) -> Option<SyncScope> {
        Some(match Scope::from_word(self.as_int(scope)?.try_into().ok()?)? {
            Scope::Invocation => SyncScope::SingleThread,
            Scope::Subgroup => SyncScope::SubGroup,
            Scope::Workgroup => SyncScope::WorkGroup,
            Scope::Device => SyncScope::Device,
            Scope::CrossDevice => SyncScope::System,
            _ => return None,
        })
    }

    /// Semantics that are not a constant get the strongest ordering.
    pub fn ordering(&self, semantics: Value) -> Ordering {
        let orders = MemorySemantics::ACQUIRE
            | MemorySemantics::RELEASE
            | MemorySemantics::ACQUIRE_RELEASE
            | MemorySemantics::SEQUENTIALLY_CONSISTENT;
        match self.as_int(semantics).map(|word| MemorySemantics::from_bits_retain(word as u32) & orders) {
            Some(order) if order.is_empty() => Ordering::Monotonic,
            Some(MemorySemantics::ACQUIRE) => Ordering::Acquire,
            Some(MemorySemantics::RELEASE) => Ordering::Release,
            Some(MemorySemantics::ACQUIRE_RELEASE) => Ordering::AcquireRelease,
            _ => Ordering::SequentiallyConsistent,
        }
    }
}
