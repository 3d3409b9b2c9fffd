//! `NonSemantic.AuxData`, in which `llvm-spirv` keeps the attributes and metadata that SPIR-V has no place for.
//!
//! Each instruction's operands are a function or variable, a name, and any values.

use llspv_ir::FunctionFlags;

pub const SET_NAME: &str = "NonSemantic.AuxData";

pub const FUNCTION_METADATA: u32 = 0;
pub const FUNCTION_ATTRIBUTE: u32 = 1;
pub const VARIABLE_METADATA: u32 = 2;
pub const VARIABLE_ATTRIBUTE: u32 = 3;

/// Effects on memory are not here: a function's control holds them, and LLVM has changed how it spells them.
pub const FLAGS: [(&str, FunctionFlags); 7] = [
    ("alwaysinline", FunctionFlags::ALWAYS_INLINE),
    ("convergent", FunctionFlags::CONVERGENT),
    ("noinline", FunctionFlags::NO_INLINE),
    ("noreturn", FunctionFlags::NO_RETURN),
    ("nounwind", FunctionFlags::NO_UNWIND),
    ("optnone", FunctionFlags::OPT_NONE),
    ("willreturn", FunctionFlags::WILL_RETURN),
];

/// The other names that are keywords of LLVM, and not strings, when they have no value.
#[rustfmt::skip]
pub const KEYWORDS: [&str; 14] = [
    "cold", "hot", "inlinehint", "minsize", "mustprogress", "nobuiltin", "nocallback", "noduplicate", "nofree",
    "nomerge", "norecurse", "nosync", "optsize", "speculatable",
];
