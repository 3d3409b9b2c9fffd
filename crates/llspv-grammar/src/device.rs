//! What a profile says of a device that no capability or extension can.
//!
//! A profile file names each flag in lower case with hyphens, so a flag's name is part of that format.

use bitflags::bitflags;

bitflags! {
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Features: u32 {
        /// Variables in global memory.
        const PROGRAM_SCOPE_VARIABLES = 1;
        /// `Initializer` and `Finalizer` entry points are run.
        const INITIALIZERS = 1 << 1;
        /// Group instructions with the scope `Workgroup`.
        const WORK_GROUP_FUNCTIONS = 1 << 2;
        /// Instructions with the scope `Subgroup`, and the built-in variables of sub-groups.
        const SUB_GROUPS = 1 << 3;
        const IRREDUCIBLE_CONTROL_FLOW = 1 << 4;
        const RECURSION = 1 << 5;
        /// A `printf` format, or a string that it prints, that is chosen at run time.
        const RUN_TIME_PRINTF_FORMATS = 1 << 6;
        /// An access that is aligned to less than the size of the scalar or vector that it moves.
        const UNALIGNED_ACCESS = 1 << 7;
        /// A kernel may have parameters that the host cannot set, as long as the host does not launch it.
        const ANY_KERNEL_ARGUMENT = 1 << 8;
        /// Sub-group broadcasts, reductions and scans of bytes, shorts and vectors.
        const SUB_GROUP_EXTENDED_TYPES = 1 << 9;
    }

    /// Each is a fault of some driver, for which there is an equivalent form that the driver survives.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Workarounds: u32 {
        /// An array or struct that initialises a variable must hold no address in global memory.
        const NO_POINTERS_IN_INITIALIZERS = 1;
        /// Work-group functions exist only for scalars of 32 bits and more.
        const WIDE_SCALAR_WORK_GROUP_FUNCTIONS = 1 << 1;
        /// The driver does not know where a generic pointer points, so `to_global` and its kin never give null.
        const NO_ADDRESS_SPACE_QUERIES = 1 << 2;
        /// No parameter or result may be, or hold, an array.
        const NO_ARRAYS_IN_SIGNATURES = 1 << 3;
        /// No parameter may be an aggregate that holds nothing.
        const NO_EMPTY_PARAMETERS = 1 << 4;
        /// A float is narrowed to the nearest, whatever rounding mode is stated.
        const NO_DIRECTED_NARROWING = 1 << 5;
        /// A negative float does not saturate to an unsigned zero.
        const NO_NEGATIVE_SATURATION = 1 << 6;
        /// A function that leads to a barrier must be inlined.
        const NO_BARRIERS_IN_CALLS = 1 << 7;
        /// A pointer to a long or odd vector must not be cast, to load narrower elements.
        const NO_PUNNED_VECTORS = 1 << 8;
        /// No constant vector or struct, even one that the driver folds itself, may hold an address in local memory.
        const NO_LOCAL_ADDRESSES_IN_CONSTANTS = 1 << 9;
        /// No pointer may be computed from the address of a vector's lane.
        const NO_STEPS_FROM_LANES = 1 << 10;
        /// A private variable with volatile accesses must be written more than once.
        const NO_VOLATILE_VARIABLES_WRITTEN_ONCE = 1 << 11;
        /// A private pointer may be made from an integer only where some variable stays in private memory.
        const NO_PRIVATE_POINTERS_WITHOUT_VARIABLES = 1 << 12;
        /// A load from an address that is the same in every work-item may run in a branch that none takes.
        const NO_UNIFORM_LOADS_THROUGH_TAGS = 1 << 13;
        /// No array or struct may be the result of a volatile load.
        const NO_VOLATILE_AGGREGATE_LOADS = 1 << 14;
        /// An access through a generic pointer must be aligned naturally, or to 4 bytes.
        const NO_UNALIGNED_GENERIC_ACCESS = 1 << 15;
        /// A barrier that a kernel may skip needs the driver's other way of compiling work-groups.
        const NO_CONDITIONAL_BARRIERS = 1 << 16;
        /// A null pointer does not convert to zero.
        const NO_INTEGERS_FROM_NULL = 1 << 17;
        /// A pointer or a qualifier in debug information must have a base type.
        const NO_VOID_DEBUG_TYPES = 1 << 18;
        /// The address of a load must not be a constant null.
        const NO_LOADS_FROM_NULL = 1 << 19;
    }

    /// Memory scopes. Each has the bit of its number in SPIR-V, where a lower one is wider.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Scopes: u8 {
        const ALL_DEVICES = 1;
        const DEVICE = 1 << 1;
        const WORK_GROUP = 1 << 2;
        const SUB_GROUP = 1 << 3;
        const WORK_ITEM = 1 << 4;
    }

    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Orders: u8 {
        const RELAXED = 1;
        /// Acquire, release, and both together.
        const ACQUIRE_RELEASE = 1 << 1;
        const SEQUENTIALLY_CONSISTENT = 1 << 2;
    }
}

/// The scopes and orders that one kind of instruction may have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Synchronisation {
    pub scopes: Scopes,
    pub orders: Orders,
}

impl Synchronisation {
    pub const ALL: Self = Self { scopes: Scopes::all(), orders: Orders::all() };
}

/// The sizes that a kernel may require of its sub-groups.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SubGroupSizes(Option<u128>);

impl SubGroupSizes {
    pub const ANY: Self = Self(None);
    /// The greatest size that can be listed.
    pub const MOST: u32 = u128::BITS;

    /// `None` if a size is zero or over [`MOST`](Self::MOST).
    pub fn only(sizes: &[u32]) -> Option<Self> {
        let bits =
            sizes.iter().try_fold(0, |bits, &size| Some(bits | 1u128.checked_shl(size.checked_sub(1)?)?));
        bits.map(|bits| Self(Some(bits)))
    }

    pub fn contains(self, size: u32) -> bool {
        self.listed().is_none_or(|sizes| sizes.contains(&size))
    }

    /// `None` if any size will do.
    pub fn listed(self) -> Option<Vec<u32>> {
        self.0.map(|bits| (1..=Self::MOST).filter(|size| bits >> (size - 1) & 1 == 1).collect())
    }
}
