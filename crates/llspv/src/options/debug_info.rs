//! The forms that debug information can take.

use std::str::FromStr;

use llspv_spirv::DebugForm;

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
    pub(super) fn of(form: DebugForm) -> Self {
        match form {
            DebugForm::Legacy => Self::Legacy,
            DebugForm::OpenCl100 => Self::OpenCl100,
            DebugForm::Shader100 => Self::Shader100,
            DebugForm::Shader200 => Self::Shader200,
        }
    }
}

impl From<DebugInfoVersion> for DebugForm {
    fn from(version: DebugInfoVersion) -> Self {
        match version {
            DebugInfoVersion::Legacy => Self::Legacy,
            DebugInfoVersion::OpenCl100 => Self::OpenCl100,
            DebugInfoVersion::Shader100 => Self::Shader100,
            DebugInfoVersion::Shader200 => Self::Shader200,
        }
    }
}

impl FromStr for DebugInfoVersion {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        text.parse().map(Self::of).map_err(ParseError)
    }
}
