//! A reader's own memory of the commonest types and constants. The module's tables are shared between
//! threads, and take several times as long to ask.

use llspv_ir::{AddressSpace, Const, Module, Type};
use rustc_hash::FxHashMap;

#[derive(Default)]
pub(crate) struct Memo {
    pointers: FxHashMap<(Type, AddressSpace), Type>,
    numbers: FxHashMap<(Type, u64), Const>,
}

impl Memo {
    #[inline]
    pub(crate) fn pointer_to(&mut self, module: &Module, pointee: Type, space: AddressSpace) -> Type {
        match self.pointers.get(&(pointee, space)) {
            Some(&known) => known,
            None => *self.pointers.entry((pointee, space)).or_insert(module.types.pointer_to(pointee, space)),
        }
    }

    /// The integer or float with these bits, sign-extended if it is wider. For any other type, its zero.
    #[inline]
    pub(crate) fn number(&mut self, module: &Module, ty: Type, bits: u64) -> Const {
        match self.numbers.get(&(ty, bits)) {
            Some(&known) => known,
            None => *self.numbers.entry((ty, bits)).or_insert(module.signed(ty, bits as i64)),
        }
    }
}
