//! The work that a command line asks for.

use std::path::{Path, PathBuf};

use llspv::{Extensions, SpirvFormat, ToSpirv};

use crate::arguments::{Arguments, EnqueueOperands};
use crate::files::{self, Content};

pub enum Job {
    ToSpirv(ToSpirv, SpirvFormat),
    Convert(SpirvFormat),
}

impl Job {
    pub fn new(arguments: &Arguments) -> Self {
        let suffix = arguments.output.as_deref().and_then(Path::extension);
        let is_text = arguments.text || suffix.is_some_and(|suffix| suffix == "ll" || suffix == "spvasm");
        let format = match arguments {
            Arguments { spirv_text: true, .. } => SpirvFormat::Spt,
            _ if is_text || arguments.spirv_tools_dis => SpirvFormat::Assembly,
            Arguments { to_text: true, .. } => SpirvFormat::Spt,
            _ => SpirvFormat::Binary,
        };
        match arguments {
            Arguments { to_text: true, .. } => Self::Convert(format),
            Arguments { to_binary: true, .. } => Self::Convert(SpirvFormat::Binary),
            _ => Self::ToSpirv(to_spirv(arguments).format(format), format),
        }
    }

    pub fn run(&self, input: &[u8]) -> Result<Vec<u8>, llspv::Error> {
        match self {
            Self::ToSpirv(options, _) => llspv::to_spirv(input, options),
            Self::Convert(format) => llspv::convert_spirv(input, *format),
        }
    }

    fn suffix(&self) -> &'static str {
        match self {
            Self::ToSpirv(_, format) | Self::Convert(format) => match format {
                SpirvFormat::Assembly => "spvasm",
                SpirvFormat::Spt => "spt",
                _ => "spv",
            },
        }
    }

    pub fn content(&self) -> Content {
        if matches!(self.suffix(), "spv" | "bc") { Content::Binary } else { Content::Text }
    }

    /// Where the output goes if the command line does not say.
    pub fn output_for(&self, input: &Path) -> PathBuf {
        if files::is_standard(input) { input.to_owned() } else { input.with_extension(self.suffix()) }
    }
}

fn to_spirv(arguments: &Arguments) -> ToSpirv {
    let options = ToSpirv::new()
        .max_version(arguments.spirv_max_version.unwrap_or_default())
        .extensions(arguments.extensions(Extensions::none()))
        .address_spaces(arguments.address_spaces.clone().unwrap_or_default())
        .enqueue_operands_by_value(arguments.enqueue_operands == EnqueueOperands::Spec)
        .fmuladd_as_mad(arguments.spirv_replace_fmuladd_with_ocl_mad)
        .kernel_arg_types_as_strings(arguments.preserve_ocl_kernel_arg_type_metadata_through_string);
    let options = arguments.triple.into_iter().fold(options, ToSpirv::triple);
    arguments
        .spirv_allow_unknown_intrinsics
        .iter()
        .fold(options, |options, prefix| options.allow_unknown_intrinsics(prefix))
}
