//! What a caller can ask of a translation.

mod by_name;
mod debug_info;
mod inherited;
mod inspection;
mod spec_value;
mod stages;
mod table;
mod timings;
mod to_llvm;
mod to_spirv;
mod values;

pub use by_name::{Declaration, Options, ValueKind};
pub use debug_info::DebugInfoVersion;
pub use inspection::{Inspection, PassName};
pub use spec_value::SpecValue;
pub use timings::Timings;
pub use to_llvm::{Environment, LlvmFormat, LlvmVersion, ToLlvm};
pub use to_spirv::{Contraction, ToSpirv};
pub use values::{AddressSpaces, Extensions, ParseError, SpirvFormat, SpirvVersion, Triple};
