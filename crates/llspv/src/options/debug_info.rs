//! The forms that debug information can take.

use std::str::FromStr;

use super::ParseError;

/// The instruction set that debug information is written in.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
#[non_exhaustive]
pub enum DebugInfoVersion {
    /// `"legacy"`: `OpenCL.DebugInfo.100` under its old name, `SPIRV.debug`, which `spirv-val` does not know.
    Legacy,
    /// `"ocl-100"`: `OpenCL.DebugInfo.100`.
    #[default]
    OpenCl100,
    /// `"nonsemantic-shader-100"`: `NonSemantic.Shader.DebugInfo.100`.
    Shader100,
    /// `"nonsemantic-shader-200"`: `NonSemantic.Shader.DebugInfo.200`.
    Shader200,
}

impl DebugInfoVersion {
    const ALL: [Self; 4] = [Self::Legacy, Self::OpenCl100, Self::Shader100, Self::Shader200];

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Legacy => "legacy",
            Self::OpenCl100 => "ocl-100",
            Self::Shader100 => "nonsemantic-shader-100",
            Self::Shader200 => "nonsemantic-shader-200",
        }
    }
}

impl FromStr for DebugInfoVersion {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        let [first, second, third, last] = Self::ALL.map(Self::name);
        let form = Self::ALL.into_iter().find(|form| form.name() == text);
        form.ok_or_else(|| ParseError(format!("expected {first}, {second}, {third} or {last}")))
    }
}
