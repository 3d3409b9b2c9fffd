//! A reader's own memory of the commonest types and constants. The module's tables are shared between
//! threads, and take several times as long to ask.

use std::hash::Hash;

use llspv_ir::{AddressSpace, Const, Module, Type};
use rustc_hash::FxHashMap;

/// It forgets everything at this size, since a table that outgrows the cache is no quicker than the module's.
const MOST: usize = 1 << 10;

#[derive(Default)]
pub(crate) struct Memo {
    pointers: FxHashMap<(Type, AddressSpace), Type>,
    numbers: FxHashMap<(Type, u64), Const>,
}

#[inline]
fn recall<K: Hash + Eq, V: Copy>(known: &mut FxHashMap<K, V>, key: K, make: impl FnOnce() -> V) -> V {
    if let Some(&value) = known.get(&key) {
        return value;
    }
    if known.len() == MOST {
        known.clear();
    }
    *known.entry(key).or_insert(make())
}

impl Memo {
    #[inline]
    pub(crate) fn pointer_to(&mut self, module: &Module, pointee: Type, space: AddressSpace) -> Type {
        recall(&mut self.pointers, (pointee, space), || module.types.pointer_to(pointee, space))
    }

    /// The integer or float with these bits, sign-extended if it is wider. For any other type, its zero.
    #[inline]
    pub(crate) fn number(&mut self, module: &Module, ty: Type, bits: u64) -> Const {
        recall(&mut self.numbers, (ty, bits), || module.signed(ty, bits as i64))
    }
}
