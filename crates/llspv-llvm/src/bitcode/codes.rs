//! The numbers that bitcode gives its blocks, records, operations and flags.

use llspv_ir::{Align, BinaryOp, CallingConvention, Flags, FloatKind, Linkage, SyncScope};

/// Defines a module of named numbers.
macro_rules! numbers {
    ($($(#[$doc:meta])* $group:ident { $($name:ident = $number:literal),+ $(,)? })+) => {
        $($(#[$doc])* pub(super) mod $group { $(pub const $name: u64 = $number;)+ })+
    };
}

numbers! {
    /// What an entry of a block is. Higher numbers are abbreviations.
    entry { END = 0, BLOCK = 1, ABBREVIATION = 2, RECORD = 3, FIRST_ABBREVIATED = 4 }
    block {
        INFO = 0, MODULE = 8, ATTRIBUTE_LISTS = 9, ATTRIBUTE_GROUPS = 10, CONSTANTS = 11, FUNCTION = 12,
        IDENTIFICATION = 13, NAMES = 14, METADATA = 15, ATTACHMENTS = 16, TYPES = 17, METADATA_KINDS = 22,
        STRINGS = 23, SYNC_SCOPES = 26,
    }
    info { SET_BLOCK = 1 }
    identification { PRODUCER = 1, EPOCH = 2 }
    module {
        VERSION = 1, TRIPLE = 2, DATA_LAYOUT = 3, ASSEMBLY = 4, SECTION = 5, GLOBAL = 7, FUNCTION = 8,
        OLD_ALIAS = 9, ALIAS = 14, IFUNC = 15, SOURCE_FILENAME = 16,
    }
    attribute { OLD_LIST = 1, LIST = 2, GROUP = 3, ON_FUNCTION = 0xffff_ffff }
    /// How a group holds one attribute.
    form { KEYWORD = 0, INT = 1, KEY = 3, KEY_AND_VALUE = 4, NO_TYPE = 5, TYPE = 6, RANGE = 7, RANGES = 8 }
    ty {
        COUNT = 1, VOID = 2, LABEL = 5, OPAQUE_STRUCT = 6, INTEGER = 7, POINTER = 8, OLD_FUNCTION = 9, ARRAY = 11,
        VECTOR = 12, METADATA = 16, X86_MMX = 17, LITERAL_STRUCT = 18, NAME = 19, NAMED_STRUCT = 20, FUNCTION = 21,
        TOKEN = 22, X86_AMX = 24, OPAQUE_POINTER = 25, TARGET = 26, BYTE = 27,
    }
    constant {
        SET_TYPE = 1, NULL = 2, UNDEF = 3, INTEGER = 4, WIDE_INTEGER = 5, FLOAT = 6, AGGREGATE = 7, STRING = 8,
        C_STRING = 9, BINARY = 10, CAST = 11, OLD_GEP = 12, SELECT = 13, EXTRACT_ELEMENT = 14, INSERT_ELEMENT = 15,
        SHUFFLE = 16, COMPARE = 17, ASSEMBLY_1 = 18, RESIZING_SHUFFLE = 19, IN_BOUNDS_GEP = 20, BLOCK_ADDRESS = 21,
        DATA = 22, ASSEMBLY_2 = 23, GEP_WITH_RANGE_INDEX = 24, UNARY = 25, POISON = 26, LOCAL_EQUIVALENT = 27,
        ASSEMBLY_3 = 28, NO_CFI = 29, ASSEMBLY = 30, GEP_WITH_RANGE = 31, GEP = 32, BYTE = 35, WIDE_BYTE = 36,
    }
    inst {
        BLOCK_COUNT = 1, BINARY = 2, CAST = 3, OLD_GEP = 4, OLD_SELECT = 5, EXTRACT_ELEMENT = 6, INSERT_ELEMENT = 7,
        SHUFFLE = 8, OLD_COMPARE = 9, RETURN = 10, BRANCH = 11, SWITCH = 12, INVOKE = 13, UNREACHABLE = 15, PHI = 16,
        ALLOCA = 19, LOAD = 20, VA_ARG = 23, OLD_STORE = 24, EXTRACT_VALUE = 26, INSERT_VALUE = 27, COMPARE = 28,
        SELECT = 29, OLD_IN_BOUNDS_GEP = 30, INDIRECT_BRANCH = 31, SAME_LOCATION = 33, CALL = 34, LOCATION = 35,
        FENCE = 36, OLD_CMPXCHG = 37, OLD_ATOMIC_RMW = 38, RESUME = 39, OLD_LANDING_PAD = 40, ATOMIC_LOAD = 41,
        OLD_ATOMIC_STORE = 42, GEP = 43, STORE = 44, ATOMIC_STORE = 45, CMPXCHG = 46, LANDING_PAD = 47,
        CLEANUP_RETURN = 48, CATCH_SWITCH = 52, OPERAND_BUNDLE = 55, UNARY = 56, CALL_BRANCH = 57, FREEZE = 58,
        ATOMIC_RMW = 59, DEBUG_VALUE = 61, DEBUG_DECLARE = 62, DEBUG_ASSIGN = 63, DEBUG_SIMPLE_VALUE = 64,
        DEBUG_LABEL = 65, DEBUG_DECLARE_VALUE = 66,
    }
    /// Bits beside a call's convention, and beside an alloca's alignment.
    bit { CALL_HAS_TYPE = 0x8000, CALL_HAS_FLAGS = 0x2_0000, INVOKE_HAS_TYPE = 0x2000, ALLOCA_HAS_TYPE = 0x40 }
    /// The only record of the blocks of strings and of synchronisation scopes.
    sole { RECORD = 1 }
    name { VALUE = 1, BLOCK = 2, FUNCTION = 3 }
    metadata {
        OLD_STRING = 1, VALUE = 2, TUPLE = 3, NAME = 4, DISTINCT_TUPLE = 5, KIND = 6, LOCATION = 7, OLD_TUPLE = 8,
        OLD_LOCAL = 9, NAMED = 10, ATTACHMENT = 11, GENERIC = 12, EXPRESSION = 29, OBJC_PROPERTY = 30, STRINGS = 35,
        GLOBAL_ATTACHMENT = 36, INDEX_OFFSET = 38, INDEX = 39, ARGUMENTS = 46, ASSIGN_ID = 47, SUBRANGE_TYPE = 48,
        FIXED_POINT_TYPE = 49,
    }
}

pub(super) const FLOAT_TYPES: [(u64, FloatKind); 7] = [
    (3, FloatKind::Float),
    (4, FloatKind::Double),
    (10, FloatKind::Half),
    (13, FloatKind::X87),
    (14, FloatKind::Quad),
    (15, FloatKind::DoubleDouble),
    (23, FloatKind::BFloat),
];

/// Today's number of each linkage comes before its older ones.
pub(super) const LINKAGES: [(Linkage, &[u64]); 11] = [
    (Linkage::External, &[0, 5, 6]),
    (Linkage::Appending, &[2]),
    (Linkage::Internal, &[3]),
    (Linkage::ExternWeak, &[7]),
    (Linkage::Common, &[8]),
    (Linkage::Private, &[9, 13, 14]),
    (Linkage::AvailableExternally, &[12]),
    (Linkage::Weak, &[16, 1]),
    (Linkage::WeakOdr, &[17, 10]),
    (Linkage::LinkOnce, &[18, 4]),
    (Linkage::LinkOnceOdr, &[19, 11, 15]),
];

/// What each number means for integers, and for floats.
pub(super) const BINARY_OPS: [(BinaryOp, Option<BinaryOp>); 13] = {
    use BinaryOp::*;
    [
        (Add, Some(FAdd)),
        (Sub, Some(FSub)),
        (Mul, Some(FMul)),
        (UDiv, None),
        (SDiv, Some(FDiv)),
        (URem, None),
        (SRem, Some(FRem)),
        (Shl, None),
        (LShr, None),
        (AShr, None),
        (And, None),
        (Or, None),
        (Xor, None),
    ]
};

/// The number of `icmp eq`. Those of `fcmp` start at zero.
pub(super) const FIRST_INT_PREDICATE: u64 = 32;

/// In a record's fast-math flags, the lowest bit is how old releases wrote `fast`. The other seven are in the order
/// of [`Flags`].
const FAST_MATH_SHIFT: u32 = Flags::NO_NANS.bits().trailing_zeros() - 1;

#[inline]
pub(super) fn fast_math_flags(bits: u64) -> Flags {
    if bits & 1 == 1 {
        Flags::FAST
    } else {
        Flags::from_bits_retain((bits as u16) << FAST_MATH_SHIFT) & Flags::FAST
    }
}

#[inline]
pub(super) fn binary_flags(op: BinaryOp, bits: u64) -> Flags {
    use BinaryOp::*;
    let bit = |mask: u64, flag| if bits & mask == 0 { Flags::empty() } else { flag };
    match op {
        Add | Sub | Mul | Shl => bit(1, Flags::NO_UNSIGNED_WRAP) | bit(2, Flags::NO_SIGNED_WRAP),
        UDiv | SDiv | LShr | AShr => bit(1, Flags::EXACT),
        URem | SRem | And | Or | Xor => Flags::empty(),
        FAdd | FSub | FMul | FDiv | FRem => fast_math_flags(bits),
    }
}

/// A signed number has its sign in the lowest bit.
#[inline]
pub(super) fn decode_signed(bits: u64) -> i64 {
    match bits {
        1 => i64::MIN,
        _ if bits & 1 == 1 => -((bits >> 1) as i64),
        _ => (bits >> 1) as i64,
    }
}

pub(super) fn encode_signed(value: i64) -> u64 {
    value.unsigned_abs() << 1 | u64::from(value < 0)
}

/// The bits of the flags that one operation can have.
#[inline]
pub(super) fn flag_bits(flags: Flags) -> u64 {
    let lowest = flags.intersects(Flags::NO_UNSIGNED_WRAP | Flags::EXACT | Flags::IN_BOUNDS);
    let fast_math = (flags & Flags::FAST).bits() >> FAST_MATH_SHIFT;
    u64::from(lowest) | u64::from(flags.contains(Flags::NO_SIGNED_WRAP)) << 1 | u64::from(fast_math)
}

#[inline]
pub(super) fn binary_op_number(op: BinaryOp) -> u64 {
    const NUMBERS: [u8; BinaryOp::ALL.len()] = {
        let (mut numbers, mut number) = ([0; _], 0);
        while number < BINARY_OPS.len() {
            let (int, float) = BINARY_OPS[number];
            numbers[int as usize] = number as u8;
            if let Some(float) = float {
                numbers[float as usize] = number as u8;
            }
            number += 1;
        }
        numbers
    };
    NUMBERS[op as usize].into()
}

pub(super) fn convention_number(convention: CallingConvention) -> u64 {
    match convention {
        CallingConvention::C => 0,
        CallingConvention::Function => 75,
        CallingConvention::Kernel => 76,
    }
}

/// An alignment is held as its logarithm plus one, and none as zero.
#[inline]
pub(super) fn alignment_number(align: Option<Align>) -> u64 {
    align.map_or(0, |align| u64::from(align.log2()) + 1)
}

#[inline]
pub(super) fn alignment(number: u64) -> Option<Align> {
    number.checked_sub(1).map(|log2| Align::from_log2(log2.min(64) as u32))
}

/// The scopes in the order in which they are written. LLVM fixes the numbers of the first two.
pub(super) const SYNC_SCOPES: [SyncScope; 5] = [
    SyncScope::SingleThread,
    SyncScope::System,
    SyncScope::SubGroup,
    SyncScope::WorkGroup,
    SyncScope::Device,
];

pub(super) fn scope_number(scope: SyncScope) -> u64 {
    SYNC_SCOPES.iter().take_while(|&&listed| listed != scope).count() as u64
}
