//! The command line. It is `llvm-spirv`'s, with a few options of our own.

use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use clap::builder::BoolishValueParser;
use clap::{Arg, ArgAction, Command, CommandFactory, FromArgMatches, Parser, ValueEnum};
use llspv::{
    AddressSpaces, DebugInfoVersion, Environment, Extensions, LlvmVersion, SpecValue, SpirvVersion, Triple,
};

const EXAMPLES: &str = "\
Examples:
  llspv kernel.bc -o kernel.spv                       LLVM text or bitcode to SPIR-V
  llspv kernel.ll -S -o - --spirv-max-version=1.2     the same, printed as text
  llspv -r kernel.spv -o kernel.bc --llvm-version=19  SPIR-V to bitcode for LLVM 19
  llspv *.bc --out-dir=spirv                          many files in one process
  llspv --check kernel.spv                            check device-side enqueue operands

Long options take one dash or two. Exit status: 0, 1 for a fault in the input, 2 for one in the command line.";

/// Translates between LLVM IR and OpenCL-flavoured SPIR-V
#[derive(Parser, Debug, Default)]
#[command(name = "llspv", after_help = EXAMPLES, args_override_self = true)]
pub struct Arguments {
    /// The input, recognised by its content; `-` is standard input
    #[arg(value_name = "INPUT", default_value = "-")]
    pub inputs: Vec<PathBuf>,

    /// The output; `-` is standard output [default: named after the input]
    #[arg(short, value_name = "FILE")]
    pub output: Option<PathBuf>,

    /// Translate several inputs into this folder, each output named after its input
    #[arg(long, value_name = "DIR", conflicts_with = "output")]
    pub out_dir: Option<PathBuf>,

    /// Threads to use; never changes the output [default: all cores for large input]
    #[arg(long, value_name = "N")]
    pub jobs: Option<NonZeroUsize>,

    /// Print where the time went
    #[arg(long)]
    pub time_passes: bool,
    /// Print llspv's own IR to standard error after this pass, or after `all`
    #[arg(long, value_name = "PASS", value_parser = passes, hide_short_help = true)]
    pub print_after: Vec<Passes>,
    /// Verify the IR after each pass
    #[arg(long, hide_short_help = true)]
    pub verify_each: bool,
    /// Run only this pass and those that it needs, and write the IR as text
    #[arg(long, value_name = "PASS", hide_short_help = true)]
    pub run_pass: Option<llspv::PassName>,

    /// Translate SPIR-V to LLVM IR
    #[arg(short, group = "mode")]
    pub reverse: bool,

    /// Write text, as an output named `.ll` or `.spvasm` also does
    #[arg(short = 'S')]
    pub text: bool,

    /// Convert SPIR-V to the `.spt` text form
    #[arg(long, group = "mode", help_heading = "Other work")]
    pub to_text: bool,

    /// Convert SPIR-V text to binary
    #[arg(long, group = "mode", help_heading = "Other work")]
    pub to_binary: bool,

    /// Report faults in a SPIR-V module's device-side enqueue operands
    #[arg(long, group = "mode", help_heading = "Other work")]
    pub check: bool,

    /// List a SPIR-V module's specialisation constants
    #[arg(long, group = "mode", help_heading = "Other work")]
    pub spec_const_info: bool,

    /// List a SPIR-V module's version, capabilities and extensions
    #[arg(long, group = "mode", help_heading = "Other work")]
    pub spirv_print_report: bool,

    /// Print a completion script
    #[arg(long, value_name = "SHELL", group = "mode", hide_short_help = true, help_heading = "Other work")]
    pub print_completions: Option<clap_complete::Shell>,

    /// Print the manual page
    #[arg(long, group = "mode", hide_short_help = true, help_heading = "Other work")]
    pub print_man_page: bool,

    /// Print the version
    #[arg(long, short = 'V', help_heading = "Other work")]
    pub version: bool,

    /// The newest SPIR-V version to allow, 1.0 to 1.6
    #[arg(long, value_name = "VERSION", help_heading = "SPIR-V")]
    pub spirv_max_version: Option<SpirvVersion>,

    /// Extensions to allow: +NAME, -NAME, +all, -all [default: none; with -r, all]
    #[arg(long, value_name = "LIST", allow_hyphen_values = true, value_parser = extension_list, help_heading = "SPIR-V")]
    pub spirv_ext: Vec<String>,

    /// Write SPIR-V in the `.spt` text form
    #[arg(long, help_heading = "SPIR-V")]
    pub spirv_text: bool,

    /// Write SPIR-V as `.spvasm` text
    #[arg(long, help_heading = "SPIR-V")]
    pub spirv_tools_dis: bool,

    /// Keep attributes and metadata, as NonSemantic.AuxData
    #[arg(long, help_heading = "SPIR-V")]
    pub spirv_preserve_auxdata: bool,

    /// The target of a module that names none: spirv32 or spirv64
    #[arg(long, alias = "mtriple", help_heading = "From LLVM IR")]
    pub triple: Option<Triple>,

    /// The input's numbers for address spaces, as in generic=0,private=4
    #[arg(long, value_name = "LIST", help_heading = "From LLVM IR")]
    pub address_spaces: Option<AddressSpaces>,

    /// How OpEnqueueKernel takes its range and local sizes
    #[arg(long, value_name = "FORM", default_value = "pointer", help_heading = "From LLVM IR")]
    pub enqueue_operands: EnqueueOperands,

    /// Import unknown intrinsics, or those with these prefixes
    #[arg(long, value_name = "PREFIXES", num_args = 0..=1, require_equals = true, value_delimiter = ',')]
    #[arg(default_missing_value = "llvm.", help_heading = "From LLVM IR")]
    pub spirv_allow_unknown_intrinsics: Vec<String>,

    /// The form of debug information: legacy, ocl-100, nonsemantic-shader-100 or nonsemantic-shader-200
    #[arg(long, value_name = "FORM", default_value = "ocl-100", help_heading = "From LLVM IR")]
    pub spirv_debug_info_version: DebugInfoVersion,

    /// Let debug expressions use operations that only llvm-spirv and llspv read
    #[arg(long, help_heading = "From LLVM IR")]
    pub spirv_allow_extra_diexpressions: bool,

    /// Write llvm.fmuladd as OpenCL's mad
    #[arg(long, action = ArgAction::SetTrue, default_value = "true", help_heading = "From LLVM IR")]
    pub spirv_replace_fmuladd_with_ocl_mad: bool,

    /// Keep the source names of kernel argument types in strings
    #[arg(long, help_heading = "From LLVM IR")]
    pub preserve_ocl_kernel_arg_type_metadata_through_string: bool,

    /// Has no effect: constant expressions are always lowered as SPIR-V needs
    #[arg(long, hide_short_help = true, help_heading = "From LLVM IR")]
    pub spirv_lower_const_expr: bool,

    /// Has no effect: an intrinsic always becomes the OpenCL.std instruction that means the same
    #[arg(long, value_name = "SET", value_parser = ["none", "OpenCL.std"], hide_short_help = true, help_heading = "From LLVM IR")]
    pub spirv_ext_inst: Option<String>,

    /// The LLVM release to write for, 14 to 23 [default: N if the program is named llvm-spirv-N, else 17]
    #[arg(long, value_name = "N", help_heading = "To LLVM IR")]
    pub llvm_version: Option<LlvmVersion>,

    /// The names to give builtins: CL1.2, CL2.0, SPV-IR or SPIR2.0
    #[arg(long, value_name = "ENV", default_value = "CL1.2", help_heading = "To LLVM IR")]
    pub spirv_target_env: Environment,

    /// Values for specialisation constants, as in "7:i32:5 2:f32:0.5"
    #[arg(long, value_name = "LIST", value_parser = spec_values, help_heading = "To LLVM IR")]
    pub spec_const: Vec<SpecValues>,

    /// Keep the other specialisation constants, as calls of __spirv_SpecConstant
    #[arg(long, help_heading = "To LLVM IR")]
    pub keep_spec_const: bool,

    /// Give kernels kernel_arg_name metadata
    #[arg(long, help_heading = "To LLVM IR")]
    pub spirv_gen_kernel_arg_name_md: bool,

    /// What built-in variables become in SPV-IR
    #[arg(long, value_name = "FORM", default_value = "function", help_heading = "To LLVM IR")]
    pub spirv_builtin_format: BuiltinFormat,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug, Default, ValueEnum)]
pub enum BuiltinFormat {
    #[default]
    Function,
    Global,
}

#[derive(Clone, Debug)]
pub struct Passes(pub Vec<llspv::PassName>);

fn passes(name: &str) -> Result<Passes, llspv::ParseError> {
    Ok(Passes(if name == "all" { llspv::PassName::all().collect() } else { vec![name.parse()?] }))
}

/// The values in one `--spec-const`.
#[derive(Clone, Debug)]
pub struct SpecValues(pub Vec<SpecValue>);

fn spec_values(list: &str) -> Result<SpecValues, llspv::ParseError> {
    list.split_whitespace().map(str::parse).collect::<Result<_, _>>().map(SpecValues)
}

/// The number that ends a name such as `llvm-spirv-19`.
fn release_in_name(program: &Path) -> Option<&str> {
    let (_, suffix) = program.file_stem()?.to_str()?.rsplit_once('-')?;
    suffix.parse::<u8>().is_ok().then_some(suffix)
}

#[derive(Clone, Copy, PartialEq, Eq, Debug, Default, ValueEnum)]
pub enum EnqueueOperands {
    /// As drivers expect
    #[default]
    Pointer,
    /// By value, as the specification says
    Spec,
}

fn extension_list(list: &str) -> Result<String, llspv::ParseError> {
    Extensions::none().with(list).map(|_| list.to_owned())
}

impl Arguments {
    /// Reads the program's arguments, or exits with help or a complaint.
    pub fn from_environment() -> Self {
        let words: Vec<OsString> = std::env::args_os().collect();
        let mut arguments = Self::from_usual_words(&words).unwrap_or_else(|| Self::from_any_words(&words));
        let program = PathBuf::from(words.first().cloned().unwrap_or_default());
        match release_in_name(&program).map(str::parse).filter(|_| arguments.llvm_version.is_none()) {
            Some(Ok(release)) => arguments.llvm_version = Some(release),
            Some(Err(fault)) if arguments.reverse => {
                let message = format!("in the program's name, {fault}; pass --llvm-version");
                command().error(clap::error::ErrorKind::InvalidValue, message).exit()
            }
            _ => {}
        }
        if arguments.inputs.len() > 1 && arguments.out_dir.is_none() {
            command().error(clap::error::ErrorKind::TooManyValues, "several inputs need --out-dir").exit()
        }
        arguments
    }

    fn from_any_words(words: &[OsString]) -> Self {
        let command = command();
        let words = with_two_dashes(&command, words);
        Self::from_arg_matches(&command.get_matches_from(words)).unwrap_or_else(|error| error.exit())
    }

    /// Reads what compiler drivers pass, and gives up on all else. To set up clap takes a seventh of the time for one
    /// kernel.
    fn from_usual_words(words: &[OsString]) -> Option<Self> {
        let mut arguments = Self { spirv_replace_fmuladd_with_ocl_mad: true, ..Self::default() };
        let is_path = |word: &&str| !word.is_empty() && !word.starts_with('-');
        let mut words = words.iter().skip(1).map(|word| word.to_str());
        while let Some(word) = words.next() {
            let word = word?;
            match word.split_once('=').unwrap_or_default() {
                _ if is_path(&word) => arguments.inputs.push(word.into()),
                _ if word == "-r" => arguments.reverse = true,
                _ if word == "-o" => arguments.output = Some(words.next()?.filter(is_path)?.into()),
                ("--spirv-max-version" | "-spirv-max-version", version) => {
                    arguments.spirv_max_version = Some(version.parse().ok()?)
                }
                ("--spirv-ext" | "-spirv-ext", list) if !list.is_empty() => {
                    arguments.spirv_ext.push(extension_list(list).ok()?)
                }
                _ => return None,
            }
        }
        (arguments.inputs.len() == 1).then_some(arguments)
    }

    pub fn inspection(&self) -> llspv::Inspection {
        let passes = self.print_after.iter().flat_map(|passes| passes.0.iter().copied());
        let inspection = passes.fold(llspv::Inspection::new(), llspv::Inspection::print_after);
        self.run_pass.into_iter().fold(inspection, llspv::Inspection::only_pass).verify_each(self.verify_each)
    }

    /// `start`, changed by each `--spirv-ext` in turn.
    pub fn extensions(&self, start: Extensions) -> Extensions {
        start.with(&self.spirv_ext.join(",")).expect("each list was checked when it was parsed")
    }
}

pub fn command() -> Command {
    // LLVM's tools let a switch have a value, as in `--spirv-lower-const-expr=false`.
    let with_optional_value = |arg: Arg| match (arg.get_action(), arg.get_long()) {
        (ArgAction::SetTrue, Some(_)) => {
            let has_default = !arg.get_default_values().is_empty();
            let arg =
                arg.action(ArgAction::Set).num_args(0..=1).require_equals(true).default_missing_value("true");
            let arg = if has_default { arg } else { arg.default_value("false").hide_default_value(true) };
            arg.value_parser(BoolishValueParser::new()).value_name("BOOL").hide_possible_values(true)
        }
        _ => arg,
    };
    Arguments::command().mut_args(with_optional_value)
}

/// Gives a second dash to each long option that has one.
fn with_two_dashes(command: &Command, words: &[OsString]) -> Vec<OsString> {
    let is_long = |name: &str| {
        let names_it = |arg: &Arg| {
            arg.get_long() == Some(name) || arg.get_all_aliases().is_some_and(|all| all.contains(&name))
        };
        // An option of `llvm-spirv` that we lack is then refused by its whole name.
        name.starts_with("spirv-")
            || matches!(name, "help" | "version")
            || command.get_arguments().any(names_it)
    };
    let mut options_ended = false;
    words
        .iter()
        .map(|word| {
            options_ended |= word == "--";
            match word.to_string_lossy().strip_prefix('-').and_then(|rest| rest.split('=').next()) {
                Some(name) if !options_ended && is_long(name) => {
                    [OsString::from("-"), word.clone()].into_iter().collect()
                }
                _ => word.clone(),
            }
        })
        .collect()
}

#[test]
fn usual_words_mean_what_they_do_to_clap() {
    let words = |line: &str| line.split(' ').map(OsString::from).collect::<Vec<_>>();
    for line in [
        "llspv a.bc",
        "llspv -o x=1.spv a.bc -o b.spv",
        "llspv -r a.spv -r -o a.bc",
        "llspv a.bc --spirv-max-version=1.0 -spirv-max-version=1.4 -spirv-ext=-all --spirv-ext=+SPV_KHR_linkonce_odr",
    ] {
        let (usual, any) =
            (Arguments::from_usual_words(&words(line)), Arguments::from_any_words(&words(line)));
        assert_eq!(format!("{usual:?}"), format!("{:?}", Some(any)), "{line}");
    }
    for line in
        ["llspv", "llspv a.bc b.bc", "llspv a.bc -o", "llspv a.bc -o -r", "llspv a.bc --spirv-ext=+none"]
    {
        assert!(Arguments::from_usual_words(&words(line)).is_none(), "{line}");
    }
}
