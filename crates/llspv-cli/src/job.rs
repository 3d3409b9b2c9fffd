//! The work that a command line asks for.

use std::io::{IsTerminal, stderr};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use llspv::{Extensions, LlvmFormat, Output, SpirvFormat, Timings, ToLlvm, ToSpirv};

use crate::arguments::{Arguments, BuiltinFormat, EnqueueOperands};
use crate::files::{self, Content, Protected};

pub enum Job {
    ToSpirv(ToSpirv, SpirvFormat),
    ToLlvm(ToLlvm, LlvmFormat),
    Convert(SpirvFormat),
    Check,
    ListSpecConstants,
    Describe,
}

/// Why a job gave no output.
enum Failure {
    Error(llspv::Error),
    Faults(llspv::EnqueueCheck),
}

impl From<llspv::Error> for Failure {
    fn from(error: llspv::Error) -> Self {
        Self::Error(error)
    }
}

impl Failure {
    fn report(&self, input_name: &str, colour: bool) -> String {
        match self {
            Self::Faults(check) => {
                let faults = check.faults().iter().map(|fault| fault.report(input_name, colour));
                faults.chain([check.to_string()]).collect::<Vec<_>>().join("\n\n")
            }
            Self::Error(error) => error.report(input_name, colour),
        }
    }
}

impl Job {
    /// `jobs` is the number of threads for one input.
    pub fn new(
        arguments: &Arguments,
        jobs: Option<NonZeroUsize>,
        timings: &Timings,
        inspection: &llspv::Inspection,
    ) -> Self {
        let suffix = arguments.output.as_deref().and_then(Path::extension);
        let is_text = arguments.text || suffix.is_some_and(|suffix| suffix == "ll" || suffix == "spvasm");
        let format = match arguments {
            Arguments { spirv_text: true, .. } => SpirvFormat::Spt,
            _ if is_text || arguments.spirv_tools_dis => SpirvFormat::Assembly,
            Arguments { to_text: true, .. } => SpirvFormat::Spt,
            _ => SpirvFormat::Binary,
        };
        match arguments {
            Arguments { reverse: true, .. } => {
                let format = if is_text { LlvmFormat::Text } else { LlvmFormat::Bitcode };
                let options =
                    to_llvm(arguments).format(format).timings(timings.clone()).inspection(inspection.clone());
                Self::ToLlvm(jobs.into_iter().fold(options, ToLlvm::jobs), format)
            }
            Arguments { check: true, .. } => Self::Check,
            Arguments { spec_const_info: true, .. } => Self::ListSpecConstants,
            Arguments { spirv_print_report: true, .. } => Self::Describe,
            Arguments { to_text: true, .. } => Self::Convert(format),
            Arguments { to_binary: true, .. } => Self::Convert(SpirvFormat::Binary),
            _ => {
                let options = to_spirv(arguments)
                    .format(format)
                    .timings(timings.clone())
                    .inspection(inspection.clone());
                Self::ToSpirv(jobs.into_iter().fold(options, ToSpirv::jobs), format)
            }
        }
    }

    /// Does the job on one file, or gives back the report of its failure.
    pub fn run_on_file(&self, input: &Path, output: &Path, protected: &Protected) -> Result<(), String> {
        let bytes = files::read(input).map_err(|error| format!("error: cannot read {input:?}: {error}"))?;
        let name = if files::is_standard(input) { "<stdin>".into() } else { input.to_string_lossy() };
        let colour = || stderr().is_terminal() && std::env::var_os("NO_COLOR").is_none();
        let result = self.run(&bytes).map_err(|failure| failure.report(&name, colour()))?;
        if let Some(replaced) = protected.find(output) {
            return Err(format!(
                "error: the output {output:?} would replace the input {replaced:?}; name another with -o"
            ));
        }
        files::write(output, &result, self.content())
            .map_err(|error| format!("error: cannot write {output:?}: {error}"))
    }

    fn run(&self, input: &[u8]) -> Result<Output, Failure> {
        let bytes: Vec<u8> = match self {
            Self::ToSpirv(options, _) => return Ok(llspv::to_spirv_output(input, options)?),
            Self::ToLlvm(options, _) => llspv::to_llvm(input, options)?,
            Self::Convert(format) => llspv::convert_spirv(input, *format)?,
            Self::Check => match llspv::check_enqueue(input)? {
                check if check.faults().is_empty() => format!("{check}\n").into(),
                check => return Err(Failure::Faults(check)),
            },
            Self::ListSpecConstants => {
                let constants = llspv::spec_constants(input)?;
                let lines: String = constants.iter().map(|constant| format!("{constant}\n")).collect();
                format!(
                    "Number of scalar specialization constants in the module = {}\n{lines}",
                    constants.len()
                )
                .into()
            }
            Self::Describe => format!("{}\n", llspv::describe(input)?).into(),
        };
        Ok(bytes.into())
    }

    /// `None` for a report, which goes to standard output.
    fn suffix(&self) -> Option<&'static str> {
        Some(match self {
            Self::ToSpirv(_, format) | Self::Convert(format) => match format {
                SpirvFormat::Assembly => "spvasm",
                SpirvFormat::Spt => "spt",
                _ => "spv",
            },
            Self::ToLlvm(_, LlvmFormat::Text) => "ll",
            Self::ToLlvm(..) => "bc",
            Self::Check | Self::ListSpecConstants | Self::Describe => return None,
        })
    }

    fn content(&self) -> Content {
        if matches!(self.suffix(), Some("spv" | "bc")) { Content::Binary } else { Content::Text }
    }

    /// Where the output goes if the command line does not say.
    pub fn output_for(&self, input: &Path) -> PathBuf {
        let suffix = self.suffix().filter(|_| !files::is_nameless(input));
        suffix.map_or_else(|| "-".into(), |suffix| input.with_extension(suffix))
    }
}

fn to_llvm(arguments: &Arguments) -> ToLlvm {
    let options = ToLlvm::new()
        .llvm_version(arguments.llvm_version.unwrap_or_default())
        .environment(arguments.spirv_target_env)
        .max_version(arguments.spirv_max_version.unwrap_or_default())
        .extensions(arguments.extensions(Extensions::all()))
        .keep_spec_constants(arguments.keep_spec_const)
        .preserve_aux_data(arguments.spirv_preserve_auxdata)
        .kernel_arg_names(arguments.spirv_gen_kernel_arg_name_md)
        .builtin_variables_as_globals(arguments.spirv_builtin_format == BuiltinFormat::Global);
    arguments.spec_const.iter().flat_map(|list| list.0.iter().copied()).fold(options, ToLlvm::specialize)
}

fn to_spirv(arguments: &Arguments) -> ToSpirv {
    let options = ToSpirv::new()
        .max_version(arguments.spirv_max_version.unwrap_or_default())
        .extensions(arguments.extensions(Extensions::none()))
        .address_spaces(arguments.address_spaces.clone().unwrap_or_default())
        .enqueue_operands_by_value(arguments.enqueue_operands == EnqueueOperands::Spec)
        .debug_info_version(arguments.spirv_debug_info_version)
        .extra_debug_expressions(arguments.spirv_allow_extra_diexpressions)
        .preserve_aux_data(arguments.spirv_preserve_auxdata)
        .fmuladd_as_mad(arguments.spirv_replace_fmuladd_with_ocl_mad)
        .kernel_arg_types_as_strings(arguments.preserve_ocl_kernel_arg_type_metadata_through_string);
    let options = arguments.triple.into_iter().fold(options, ToSpirv::triple);
    arguments
        .spirv_allow_unknown_intrinsics
        .iter()
        .fold(options, |options, prefix| options.allow_unknown_intrinsics(prefix))
}
