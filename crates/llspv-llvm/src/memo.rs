//! A reader's private cache of the commonest types and constants. The module's own tables are shared between
//! threads, and a lookup there takes several times as long.

use std::hash::{BuildHasher, Hash};

use llspv_ir::{AddressSpace, Const, Module, Type};
use rustc_hash::FxBuildHasher;

#[derive(Default)]
pub(crate) struct Memo {
    pointers: Cache<(Type, AddressSpace), Type>,
    numbers: Cache<(Type, u64), Const>,
    undefined: Cache<Type, Const>,
    /// Short lists of small numbers, as the masks of shuffles are.
    lists: Cache<(Type, [u64; 2]), Const>,
}

const SLOTS: usize = 128;

/// A direct-mapped cache: each key has one slot, and evicts whatever was there.
struct Cache<K, V>([Option<(K, V)>; SLOTS]);

impl<K: Copy, V: Copy> Default for Cache<K, V> {
    fn default() -> Self {
        Self([None; SLOTS])
    }
}

impl<K: Hash + Eq + Copy, V: Copy> Cache<K, V> {
    #[inline]
    fn recall(&mut self, key: K, make: impl FnOnce() -> V) -> V {
        match &mut self.0[FxBuildHasher.hash_one(key) as usize % SLOTS] {
            Some((known, value)) if *known == key => *value,
            slot => slot.insert((key, make())).1,
        }
    }
}

impl Memo {
    #[inline]
    pub(crate) fn pointer_to(&mut self, module: &Module, pointee: Type, space: AddressSpace) -> Type {
        self.pointers.recall((pointee, space), || module.types.pointer_to(pointee, space))
    }

    /// The integer or float with these bits, sign-extended if it is wider. For any other type, its zero.
    #[inline]
    pub(crate) fn number(&mut self, module: &Module, ty: Type, bits: u64) -> Const {
        self.numbers.recall((ty, bits), || module.signed(ty, bits as i64))
    }

    #[inline]
    pub(crate) fn undef(&mut self, module: &Module, ty: Type) -> Const {
        self.undefined.recall(ty, || module.undef(ty))
    }

    /// The vector or array of the numbers with these bits.
    pub(crate) fn list(&mut self, module: &Module, ty: Type, element: Type, all_bits: &[u64]) -> Const {
        let number =
            |&bits: &u64| self.numbers.recall((element, bits), || module.signed(element, bits as i64));
        let make = || module.aggregate(ty, all_bits.iter().map(number).collect::<Box<[Const]>>());
        if all_bits.len() > 16 || all_bits.iter().any(|&bits| bits > 0x3f) {
            return make();
        }
        let packed = all_bits.iter().fold(1, |packed: u128, &bits| packed << 6 | u128::from(bits));
        self.lists.recall((ty, [packed as u64, (packed >> 64) as u64]), make)
    }
}
