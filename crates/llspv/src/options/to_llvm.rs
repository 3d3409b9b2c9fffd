//! Options for the way from SPIR-V to LLVM IR.

use std::fmt::{self, Display};
use std::num::NonZeroUsize;
use std::ops::RangeInclusive;
use std::str::FromStr;

use derive_setters::Setters;

use super::{Extensions, Inspection, ParseError, SpecValue, SpirvVersion, Timings};

/// Options for [`to_llvm`](crate::to_llvm).
#[derive(Clone, Debug, Setters)]
#[setters(strip_option)]
#[must_use]
pub struct ToLlvm {
    /// The form of the output.
    pub(crate) format: LlvmFormat,
    /// The release of LLVM that is to read the output.
    pub(crate) llvm_version: LlvmVersion,
    /// The library of builtins that the output is to link against.
    pub(crate) environment: Environment,
    /// How many threads to use, which never changes the output. By default, a large input gets one for
    /// each core and a small one starts none.
    pub(crate) jobs: Option<NonZeroUsize>,
    /// Records in `timings` how long each stage takes.
    pub(crate) timings: Timings,
    /// What to show and check of the IR between passes.
    pub(crate) inspection: Inspection,
    /// The newest version that the input may have.
    pub(crate) max_version: SpirvVersion,
    /// The extensions that the input may use.
    pub(crate) extensions: Extensions,
    #[setters(skip)]
    pub(crate) spec_values: Vec<SpecValue>,
    /// Whether specialisation constants without a value become calls of `__spirv_SpecConstant`, in place of their
    /// defaults. No driver links such output, but it translates to SPIR-V that can still be specialised.
    pub(crate) keep_spec_constants: bool,
    /// Whether kernels get `kernel_arg_name` metadata.
    pub(crate) kernel_arg_names: bool,
    /// Whether, in [`Environment::SpirvFriendly`], built-in variables stay globals in place of becoming calls.
    pub(crate) builtin_variables_as_globals: bool,
    /// Whether pointers to functions, and the functions whose address is taken, are in address space 9.
    pub(crate) code_address_space: bool,
    /// Whether functions and variables get the attributes and metadata in the module's `NonSemantic.AuxData`.
    pub(crate) preserve_aux_data: bool,
}

impl Default for ToLlvm {
    fn default() -> Self {
        Self {
            format: LlvmFormat::default(),
            llvm_version: LlvmVersion::default(),
            environment: Environment::default(),
            jobs: None,
            timings: Timings::default(),
            inspection: Inspection::default(),
            max_version: SpirvVersion::default(),
            extensions: Extensions::all(),
            spec_values: Vec::new(),
            keep_spec_constants: false,
            kernel_arg_names: false,
            builtin_variables_as_globals: false,
            code_address_space: false,
            preserve_aux_data: false,
        }
    }
}

impl ToLlvm {
    /// Bitcode for LLVM 17 and later that calls OpenCL C 1.2's builtins, from any module.
    pub fn new() -> Self {
        Self::default()
    }

    /// Gives a specialisation constant a value in place of its default.
    pub fn specialize(mut self, value: SpecValue) -> Self {
        self.spec_values.push(value);
        self
    }
}

/// A form of LLVM IR.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
#[non_exhaustive]
pub enum LlvmFormat {
    /// A `.bc` file.
    #[default]
    Bitcode,
    /// A `.ll` file.
    Text,
}

/// A release of LLVM, from `"14"` to `"23"`. The default is 17, whose output every later release reads.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub struct LlvmVersion(pub(crate) u32);

impl LlvmVersion {
    const KNOWN: RangeInclusive<u32> = 14..=23;
}

impl Default for LlvmVersion {
    fn default() -> Self {
        Self(17)
    }
}

impl FromStr for LlvmVersion {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        let (oldest, newest) = Self::KNOWN.into_inner();
        let release = text.parse().ok().filter(|release| Self::KNOWN.contains(release));
        release
            .map(Self)
            .ok_or_else(|| ParseError(format!("expected an LLVM release from {oldest} to {newest}")))
    }
}

impl Display for LlvmVersion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// A convention for the names of builtins.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
#[non_exhaustive]
pub enum Environment {
    /// `"CL1.2"`: OpenCL C 1.2, and later versions for what it lacks.
    #[default]
    OpenCl12,
    /// `"CL2.0"`: OpenCL C 2.0.
    OpenCl20,
    /// `"SPV-IR"`: functions named `__spirv_*` after SPIR-V's instructions.
    SpirvFriendly,
    /// `"SPIR2.0"`: the provisional SPIR 2.0, with its own form of device-side enqueue.
    Spir20,
}

impl FromStr for Environment {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        match text {
            "CL1.2" => Ok(Self::OpenCl12),
            "CL2.0" => Ok(Self::OpenCl20),
            "SPV-IR" => Ok(Self::SpirvFriendly),
            "SPIR2.0" => Ok(Self::Spir20),
            _ => Err(ParseError("expected CL1.2, CL2.0, SPV-IR or SPIR2.0".to_owned())),
        }
    }
}
