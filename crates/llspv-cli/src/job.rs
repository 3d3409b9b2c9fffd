//! The work that a command line asks for.

use std::borrow::Cow;
use std::io::{IsTerminal, stderr};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use llspv::{Device, Input, Inspection, LlvmFormat, Output, SpirvFormat, Timings, ToLlvm, ToSpirv};

use crate::arguments::Arguments;
use crate::files::{self, Content, Protected};
use crate::wording::Flags;

pub enum Job {
    ToSpirv(Box<ToSpirv>, SpirvFormat),
    ToLlvm(Box<ToLlvm>, LlvmFormat),
    /// A translation that stops after one pass, and gives the IR as text.
    OnePass(Box<Job>),
    Convert(SpirvFormat),
    Check(Option<Box<Device>>),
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
                let faults = check.faults().iter().map(|fault| fault.report_in(&Flags, input_name, colour));
                faults.chain([check.to_string()]).collect::<Vec<_>>().join("\n\n")
            }
            Self::Error(error) => error.report_in(&Flags, input_name, colour),
        }
    }
}

impl Job {
    pub fn new(arguments: &Arguments, timings: &Timings, inspection: &Inspection) -> Self {
        let (options, timings, inspection) = (&arguments.options, timings.clone(), inspection.clone());
        // Several inputs share the threads among them, so each gets one.
        let jobs = (arguments.inputs.len() > 1 && !arguments.link).then_some(NonZeroUsize::MIN);
        let job = match arguments {
            Arguments { reverse: true, .. } => {
                let to_llvm = options.to_llvm().timings(timings).inspection(inspection);
                Self::ToLlvm(Box::new(jobs.into_iter().fold(to_llvm, ToLlvm::jobs)), options.llvm_format())
            }
            Arguments { check: true, .. } => Self::Check(options.device().cloned().map(Box::new)),
            Arguments { spec_const_info: true, .. } => Self::ListSpecConstants,
            Arguments { spirv_print_report: true, .. } => Self::Describe,
            Arguments { to_text: true, .. } => Self::Convert(match options.spirv_format() {
                SpirvFormat::Binary => SpirvFormat::Spt,
                text => text,
            }),
            Arguments { to_binary: true, .. } => Self::Convert(SpirvFormat::Binary),
            _ => {
                let to_spirv = options.to_spirv().timings(timings).inspection(inspection);
                Self::ToSpirv(
                    Box::new(jobs.into_iter().fold(to_spirv, ToSpirv::jobs)),
                    options.spirv_format(),
                )
            }
        };
        match job {
            Self::ToSpirv(..) | Self::ToLlvm(..) if arguments.run_pass.is_some() => {
                Self::OnePass(Box::new(job))
            }
            _ => job,
        }
    }

    /// Does the job on one file, or gives back the report of its failure.
    pub fn run_on_file(&self, input: &Path, output: &Path, protected: &Protected) -> Result<(), String> {
        let result =
            self.run(&read(input)?).map_err(|failure| failure.report(&name_of(input), has_colour()))?;
        self.write(&result, output, protected)
    }

    /// As [`run_on_file`](Self::run_on_file), for a translation to SPIR-V whose inputs become one module.
    pub fn link_files(&self, inputs: &[PathBuf], output: &Path, protected: &Protected) -> Result<(), String> {
        let options = match self {
            Self::ToSpirv(options, _) => options,
            Self::OnePass(translation) => return translation.link_files(inputs, output, protected),
            _ => unreachable!("linking excludes the other modes"),
        };
        let files = inputs.iter().map(|input| Ok((name_of(input), read(input)?)));
        let files = files.collect::<Result<Vec<_>, String>>()?;
        let inputs: Vec<Input> = files.iter().map(|(name, bytes)| Input { name, bytes }).collect();
        let names: Vec<&str> = inputs.iter().map(|input| input.name).collect();
        let result = llspv::link(&inputs, options);
        let result = result.map_err(|error| error.report_in(&Flags, &names.join(", "), has_colour()))?;
        self.write(&result, output, protected)
    }

    fn write(&self, result: &Output, output: &Path, protected: &Protected) -> Result<(), String> {
        if let Some(replaced) = protected.find(output) {
            return Err(format!(
                "error: the output {output:?} would replace the input {replaced:?}; name another with -o"
            ));
        }
        files::write(output, result, self.content())
            .map_err(|error| format!("error: cannot write {output:?}: {error}"))
    }

    fn run(&self, input: &[u8]) -> Result<Output, Failure> {
        let bytes: Vec<u8> = match self {
            Self::ToSpirv(options, _) => return Ok(llspv::to_spirv_output(input, options)?),
            Self::ToLlvm(options, _) => llspv::to_llvm(input, options)?,
            Self::OnePass(translation) => return translation.run(input),
            Self::Convert(format) => llspv::convert_spirv(input, *format)?,
            Self::Check(device) => check(input, device.as_deref())?.into(),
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
            Self::OnePass(_) | Self::Check(_) | Self::ListSpecConstants | Self::Describe => return None,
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

fn check(spirv: &[u8], device: Option<&Device>) -> Result<String, Failure> {
    let enqueue = llspv::check_enqueue(spirv)?;
    if !enqueue.faults().is_empty() {
        return Err(Failure::Faults(enqueue));
    }
    let Some(device) = device else { return Ok(format!("{enqueue}\n")) };
    llspv::check_device(spirv, device)?;
    Ok(format!("{enqueue}\nthe device {:?} has all that the module needs\n", device.name()))
}

fn read(input: &Path) -> Result<Vec<u8>, String> {
    files::read(input).map_err(|error| format!("error: cannot read {input:?}: {error}"))
}

fn name_of(input: &Path) -> Cow<'_, str> {
    if files::is_standard(input) { "<stdin>".into() } else { input.to_string_lossy() }
}

fn has_colour() -> bool {
    stderr().is_terminal() && std::env::var_os("NO_COLOR").is_none()
}
