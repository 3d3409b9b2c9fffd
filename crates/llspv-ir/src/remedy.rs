//! What a caller could ask for differently to get past an error.

use std::fmt::{self, Display};

use llspv_grammar::{Extension, Version};

/// A change to the request, as data: the program words it as a flag, and the C library as one of its options.
/// It displays in words that suit any caller.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Remedy {
    AllowExtension(Extension),
    /// An extension that helps in only some of an error's cases, and which those are.
    AllowExtensionFor(Extension, &'static str),
    AllowVersion(Version),
    AllowUnknownIntrinsics,
    AllowUnknownInstructions,
    GiveTriple,
    OmitTriple,
    NumberAddressSpaces,
    LlvmAtLeast(u32),
    LlvmAtMost(u32),
    EarlierLlvm,
    OpenCl20Environment,
    SpirvFriendlyEnvironment,
    SpecialiseConstant,
    GiveSpecValue,
    OnlyKernels,
    TranslateToLlvm,
    TranslateToSpirv,
    CheckEnqueue,
    ListSpecConstants,
}

impl Display for Remedy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::AllowExtension(extension) => write!(f, "allow the extension {extension}"),
            Self::AllowExtensionFor(extension, case) => {
                write!(f, "allow the extension {extension} for {case}")
            }
            Self::AllowVersion(version) => write!(f, "allow SPIR-V {version}"),
            Self::AllowUnknownInstructions => {
                f.write_str("to import it as a function, allow unknown intrinsics with the prefix `__spirv_`")
            }
            Self::AllowUnknownIntrinsics => {
                f.write_str("to import it as a function, allow unknown intrinsics")
            }
            Self::GiveTriple => f.write_str("give the triple spirv64 or spirv32"),
            Self::OmitTriple => f.write_str("give no triple: it is for a module that has none"),
            Self::NumberAddressSpaces => {
                f.write_str("if the front end numbers address spaces differently, give its numbers")
            }
            Self::LlvmAtLeast(release) => write!(f, "write for LLVM {release} or later"),
            Self::LlvmAtMost(release) => write!(f, "write for LLVM {release} or earlier"),
            Self::EarlierLlvm => f.write_str("write for an earlier release of LLVM"),
            Self::OpenCl20Environment => f.write_str("choose the environment CL2.0"),
            Self::SpirvFriendlyEnvironment => f.write_str("choose the environment SPV-IR"),
            Self::SpecialiseConstant => {
                f.write_str("give it a value, or do not keep specialisation constants")
            }
            Self::GiveSpecValue => {
                f.write_str("give a value to each specialisation constant that it depends on, or freeze them")
            }
            Self::OnlyKernels => f.write_str("keep only what the kernels reach"),
            Self::TranslateToLlvm => f.write_str("translate it to LLVM IR instead"),
            Self::TranslateToSpirv => f.write_str("if it is LLVM IR, translate it to SPIR-V instead"),
            Self::CheckEnqueue => f.write_str("check the module's enqueue operands to find the one at fault"),
            Self::ListSpecConstants => {
                f.write_str("list the module's specialisation constants to see what it has")
            }
        }
    }
}
