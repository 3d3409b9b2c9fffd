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

impl FromStr for DebugInfoVersion {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        match text {
            "legacy" => Ok(Self::Legacy),
            "ocl-100" => Ok(Self::OpenCl100),
            "nonsemantic-shader-100" => Ok(Self::Shader100),
            "nonsemantic-shader-200" => Ok(Self::Shader200),
            _ => Err(ParseError(
                "expected legacy, ocl-100, nonsemantic-shader-100 or nonsemantic-shader-200".to_owned(),
            )),
        }
    }
}
