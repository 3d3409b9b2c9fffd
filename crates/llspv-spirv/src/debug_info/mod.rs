//! How LLVM's debug information corresponds to SPIR-V's, as data that both directions read.
//!
//! SPIR-V has two instruction sets for it, which number their instructions alike. `OpenCL.DebugInfo.100`
//! has literal operands, and lets a composite refer forward to its members. `NonSemantic.Shader.DebugInfo`
//! has constants in place of literals, and never refers forward.

pub mod aux_data;
pub mod expression;
mod shapes;
pub mod vocabulary;

use std::str::FromStr;

pub use llspv_grammar::ShaderDebugInfo as DebugOp;
pub use shapes::{Role, Slot};

/// What `llvm-spirv` opens an `OpModuleProcessed` with, where a compilation unit cannot name its producer.
pub const PRODUCER_PREFIX: &str = "Debug info producer: ";

/// An instruction set for debug information.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
pub enum DebugForm {
    /// `OpenCL.DebugInfo.100` under its old name, `SPIRV.debug`.
    Legacy,
    #[default]
    OpenCl100,
    Shader100,
    Shader200,
}

impl DebugForm {
    /// What options and profile files call it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Legacy => "legacy",
            Self::OpenCl100 => "ocl-100",
            Self::Shader100 => "nonsemantic-shader-100",
            Self::Shader200 => "nonsemantic-shader-200",
        }
    }

    /// The name of its instruction set.
    pub fn set_name(self) -> &'static str {
        match self {
            Self::Legacy => "SPIRV.debug",
            Self::OpenCl100 => "OpenCL.DebugInfo.100",
            Self::Shader100 => "NonSemantic.Shader.DebugInfo.100",
            Self::Shader200 => "NonSemantic.Shader.DebugInfo.200",
        }
    }

    /// Revisions of the shader set only add to it, so an unknown one reads as the first.
    pub fn of_set(name: &[u8]) -> Option<Self> {
        let known = [Self::Legacy, Self::OpenCl100, Self::Shader200];
        let exact = known.into_iter().find(|version| version.set_name().as_bytes() == name);
        exact.or(name.starts_with(b"NonSemantic.Shader.DebugInfo.").then_some(Self::Shader100))
    }

    pub fn is_non_semantic(self) -> bool {
        matches!(self, Self::Shader100 | Self::Shader200)
    }
}

impl FromStr for DebugForm {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let all = [Self::Legacy, Self::OpenCl100, Self::Shader100, Self::Shader200];
        let [first, second, third, last] = all.map(Self::name);
        let form = all.into_iter().find(|form| form.name() == text);
        form.ok_or_else(|| format!("expected {first}, {second}, {third} or {last}"))
    }
}
