//! What a caller can ask of a translation.

mod to_spirv;
mod values;

pub use to_spirv::ToSpirv;
pub use values::{AddressSpaces, Extensions, ParseError, SpirvFormat, SpirvVersion, Triple};
