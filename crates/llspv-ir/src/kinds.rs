//! Broad kinds of operation. A body knows which it has, so a pass learns at once that it has nothing to do.

use bitflags::bitflags;

use crate::Op;

bitflags! {
    #[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
    pub struct Kinds: u32 {
        /// Arithmetic and comparisons.
        const ARITHMETIC = 1;
        const CAST = 1 << 1;
        /// `select` and `phi`.
        const CHOICE = 1 << 2;
        const FREEZE = 1 << 3;
        const ALLOCA = 1 << 4;
        /// Loads, stores, atomics and `getelementptr`.
        const MEMORY = 1 << 5;
        const CALL = 1 << 6;
        /// With `memcpy`, `memmove` and `memset`.
        const INTRINSIC = 1 << 7;
        const SPIRV = 1 << 8;
        const OPENCL = 1 << 9;
        const BUILT_IN = 1 << 10;
        const DEBUG = 1 << 11;
        const BRANCH = 1 << 12;
        const RETURN = 1 << 13;
        const UNREACHABLE = 1 << 14;
        /// `extractelement`, `insertelement` and `shufflevector`.
        const LANES = 1 << 15;
        /// `extractvalue` and `insertvalue`.
        const MEMBERS = 1 << 16;
        /// Calls, and what calls become.
        const CALL_LIKE = Self::CALL.bits()
            | Self::INTRINSIC.bits()
            | Self::SPIRV.bits()
            | Self::OPENCL.bits()
            | Self::BUILT_IN.bits();
    }
}

impl Op {
    /// Its one kind. A parameter has none.
    #[inline(always)]
    pub fn kind(self) -> Kinds {
        use Op::*;
        match self {
            Param => Kinds::empty(),
            Binary(_) | FNeg | ICmp(_) | FCmp(_) => Kinds::ARITHMETIC,
            ExtractElement | InsertElement | ShuffleVector => Kinds::LANES,
            ExtractValue | InsertValue => Kinds::MEMBERS,
            Cast(_) => Kinds::CAST,
            Select | Phi => Kinds::CHOICE,
            Freeze => Kinds::FREEZE,
            Alloca { .. } => Kinds::ALLOCA,
            Load(_) | Store(_) | AtomicRmw(..) | CmpXchg { .. } | Fence(..) | Gep { .. } => Kinds::MEMORY,
            Call { .. } => Kinds::CALL,
            Intrinsic(_) | MemCopy { .. } | MemMove { .. } | MemSet(_) => Kinds::INTRINSIC,
            Spirv(_) => Kinds::SPIRV,
            OpenCl(_) => Kinds::OPENCL,
            BuiltIn(_) => Kinds::BUILT_IN,
            DebugDeclare | DebugValue => Kinds::DEBUG,
            Jump | Branch | Switch => Kinds::BRANCH,
            Return => Kinds::RETURN,
            Unreachable => Kinds::UNREACHABLE,
        }
    }

    #[inline]
    pub fn is(self, kinds: Kinds) -> bool {
        self.kind().intersects(kinds)
    }
}
