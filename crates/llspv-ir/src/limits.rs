//! Every limit on input. Each is far above real use; below them, time and memory grow linearly.

/// Bytes in one input, so that a position fits in 32 bits and an id in 30.
pub const INPUT_BYTES: usize = 2 << 30;

/// Levels of nesting in a type, a constant or inline metadata. Code may recurse this deep.
pub const NESTING: usize = 256;

/// The id bound of a SPIR-V module.
pub const SPIRV_ID_BOUND: u32 = 1 << 28;

/// Bits in an integer type.
pub const INTEGER_WIDTH: u32 = 1 << 15;

/// Elements in a vector type.
pub const VECTOR_LENGTH: u32 = 4096;

/// Bytes in one object, so that sums of sizes and offsets cannot overflow.
pub const OBJECT_BYTES: u64 = 1 << 48;

/// Legalisation may make each body this many times as long.
pub const LEGALISED_GROWTH: usize = 32;

/// Instructions that legalisation may add to a module, beyond [`LEGALISED_GROWTH`].
pub const LEGALISED_INSTRUCTIONS: usize = 1 << 22;

/// Bytes of names and parameters of functions that bitcode may have beyond one for each of its own bits.
/// Many can share one record, so a small file could otherwise stand for a huge module.
pub const SHARED_IN_BITCODE: usize = 1 << 22;

/// Values that one debug instruction in bitcode describes. LLVM makes at most 16.
pub const DEBUG_VALUES: usize = 256;
