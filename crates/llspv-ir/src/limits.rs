//! Every limit on input. Each is far above real use; below them, time and memory grow linearly.

/// Bytes in one input, so that a position fits in 32 bits and an id in 30.
pub const INPUT_BYTES: usize = 2 << 30;

/// Levels of nesting in a type, a constant or inline metadata. Code may recurse this deep.
pub const NESTING: usize = 256;

/// The id bound of a SPIR-V module.
pub const SPIRV_ID_BOUND: u32 = 1 << 28;

/// Distinct types in the input. Passes may make a few more of each, and the id of a type has 28 bits.
pub const TYPES: usize = 1 << 20;

/// Bits in an integer type.
pub const INTEGER_WIDTH: u32 = 1 << 15;

/// Elements in a vector type.
pub const VECTOR_LENGTH: u32 = 4096;

/// Bits in a vector type.
pub const VECTOR_BITS: u64 = 1 << 18;

/// Bytes in one object, so that sums of sizes and offsets cannot overflow.
pub const OBJECT_BYTES: u64 = 1 << 48;

/// Legalisation may make each body this many times as long.
pub const LEGALISED_GROWTH: usize = 32;

/// Instructions that legalisation may add to a module, beyond [`LEGALISED_GROWTH`].
pub const LEGALISED_INSTRUCTIONS: usize = 1 << 20;

/// Bytes of names and parameters of functions that bitcode may have beyond one for each of its own bits.
/// Many can share one record, so a small file could otherwise stand for a huge module.
pub const SHARED_IN_BITCODE: usize = 1 << 22;

/// Keywords and strings among the attributes of one function or call. Many lists can share a group, and each
/// holds a copy.
pub const ATTRIBUTES: usize = 256;

/// Values that one debug instruction in bitcode describes. LLVM makes at most 16.
pub const DEBUG_VALUES: usize = 256;

/// Fields in an abbreviation of bitcode. LLVM's longest has about 30, and literal ones take no bits to use.
pub const ABBREVIATION_FIELDS: u64 = 128;

/// Parts that the input may expand to in all, beyond one for each of its bits. A splat, a folded insertion or
/// another use of a shared list takes a few bytes to state, and may take thousands to hold.
pub const EXPANDED_PARTS: usize = 1 << 21;

/// An expansion to no more parts than this does not count towards [`EXPANDED_PARTS`].
pub const SMALL_EXPANSION: usize = 256;

/// LLVM text may be this many times as long as the input. It spells out each use of a type or constant, so
/// it can be exponentially longer.
pub const TEXT_GROWTH: usize = 256;

/// Bytes of LLVM text beyond [`TEXT_GROWTH`].
pub const TEXT_BYTES: usize = 8 << 20;

/// Decorations that groups may apply, beyond one for each byte of the module.
pub const GROUP_DECORATIONS: usize = 1 << 16;

/// Members, at all levels, that one `OpCopyLogical` converts.
pub const COPIED_PARTS: u64 = 4096;

/// Calls that one `printf` may become where a device needs constant strings: one for each choice of format and strings.
pub const PRINTF_VARIANTS: usize = 1024;

/// Bytes in the literal of a block that is enqueued. SPIR-V states the size as a 32-bit integer.
pub const BLOCK_BYTES: u32 = i32::MAX as u32;

/// Versions of one function, each for the address spaces that some callers pass it. Further callers share one more,
/// which takes tagged pointers.
pub const FUNCTION_CLONES: usize = 8;
