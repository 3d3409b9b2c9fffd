//! What C's types say and the IR's do not, such as signedness.

use bitflags::bitflags;
use llspv_ir::Value;
use smallvec::SmallVec;

/// The kind of number, which chooses between operations such as `s_max`, `u_max` and `fmax`.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) enum Class {
    Signed,
    Unsigned,
    Float,
}

bitflags! {
    /// What a parameter's C type says beyond its IR type.
    #[derive(Clone, Copy, PartialEq, Eq, Hash)]
    pub(crate) struct Style: u16 {
        const UNSIGNED = 1;
        /// This and the next three qualify what a pointer points to.
        const CONST = 1 << 1;
        const VOLATILE = 1 << 2;
        const ATOMIC = 1 << 3;
        const VOID = 1 << 4;
        const MEMORY_ORDER = 1 << 5;
        const MEMORY_SCOPE = 1 << 6;
        /// An argument for the `...` of `printf`.
        const VARIADIC = 1 << 7;
    }
}

impl Style {
    pub fn unsigned_if(is_unsigned: bool) -> Self {
        if is_unsigned { Self::UNSIGNED } else { Self::empty() }
    }
}

/// An argument of a builtin.
#[derive(Clone, Copy)]
pub(crate) struct Arg(pub Value, pub Style);

pub(crate) type Args = SmallVec<[Arg; 8]>;

impl From<Value> for Arg {
    fn from(value: Value) -> Self {
        Self(value, Style::empty())
    }
}
