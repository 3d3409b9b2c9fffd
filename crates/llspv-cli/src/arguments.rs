//! The command line. It is `llvm-spirv`'s, with a few options of our own.
//!
//! Only what concerns files and modes is declared here. The options of a translation come from the library's table.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use clap::builder::{BoolishValueParser, PossibleValuesParser};
use clap::error::ErrorKind;
use clap::{Arg, ArgAction, ArgMatches, Command, CommandFactory, FromArgMatches, Parser};
use llspv::{Declaration, Inspection, Options, ParseError, PassName, ValueKind};

use crate::{refusals, response_files};

const EXAMPLES: &str = "\
Examples:
  llspv kernel.bc -o kernel.spv                       LLVM text or bitcode to SPIR-V
  llspv kernel.ll -S -o - --spirv-max-version=1.2     the same, printed as text
  llspv -r kernel.spv -o kernel.bc --llvm-version=19  SPIR-V to bitcode for LLVM 19
  llspv *.bc --out-dir=spirv                          many files in one process
  llspv --link a.bc b.spv --only-kernels -o all.spv   many files as one whole program
  llspv --check kernel.spv                            check device-side enqueue operands

Long options take one dash or two, and @FILE stands for the words in FILE.
Exit status: 0, 1 for a fault in the input, 2 for one in the command line.";

/// Options that decide what a module holds. Only a translation to SPIR-V acts on them.
const CHOOSING_CONTENT: [&str; 3] = ["only-kernels", "strip-debug", "for-layer"];

/// Translates between LLVM IR and OpenCL-flavoured SPIR-V
#[derive(Parser, Debug)]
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

    /// Translate SPIR-V to LLVM IR
    #[arg(short, group = "mode")]
    pub reverse: bool,

    /// Join the inputs, LLVM IR and SPIR-V alike, into one SPIR-V module
    #[arg(long, group = "mode", conflicts_with = "out_dir")]
    pub link: bool,

    /// Write text, as an output named `.ll` or `.spvasm` also does
    #[arg(short = 'S')]
    text: bool,

    /// Convert SPIR-V to the `.spt` text form
    #[arg(long, group = "mode", help_heading = "Other work")]
    pub to_text: bool,

    /// Convert SPIR-V text to binary
    #[arg(long, group = "mode", help_heading = "Other work")]
    pub to_binary: bool,

    /// Report faults in a SPIR-V module's device-side enqueue operands and, with --device, what the device lacks
    #[arg(long, group = "mode", help_heading = "Other work")]
    pub check: bool,

    /// List a SPIR-V module's specialisation constants
    #[arg(long, group = "mode", help_heading = "Other work")]
    pub spec_const_info: bool,

    /// List a SPIR-V module's version, capabilities and extensions
    #[arg(long, group = "mode", help_heading = "Other work")]
    pub spirv_print_report: bool,

    /// Print a profile of each installed OpenCL device, or with --out-dir write a file for each
    #[arg(long, group = "mode", help_heading = "Other work")]
    pub print_devices: bool,

    /// Print a completion script
    #[arg(long, value_name = "SHELL", group = "mode", hide_short_help = true, help_heading = "Other work")]
    pub print_completions: Option<clap_complete::Shell>,

    /// Print the manual page
    #[arg(long, group = "mode", hide_short_help = true, help_heading = "Other work")]
    pub print_man_page: bool,

    /// Print the version
    #[arg(long, short = 'V', help_heading = "Other work")]
    pub version: bool,

    /// Print where the time went
    #[arg(long, help_heading = "Watching passes")]
    pub time_passes: bool,

    /// Print llspv's own IR to standard error after this pass, or after `all`
    #[arg(long, value_name = "PASS", value_parser = passes, hide_short_help = true, help_heading = "Watching passes")]
    print_after: Vec<Passes>,

    /// Verify the IR after each pass
    #[arg(long, hide_short_help = true, help_heading = "Watching passes")]
    verify_each: bool,

    /// Run only this pass and those that it needs, and write the IR as text
    #[arg(long, value_name = "PASS", hide_short_help = true, help_heading = "Watching passes")]
    pub run_pass: Option<PassName>,

    /// The options that the library declares.
    #[arg(skip)]
    pub options: Options,
}

/// The passes that one `--print-after` names.
#[derive(Clone, Debug)]
struct Passes(Vec<PassName>);

fn passes(name: &str) -> Result<Passes, ParseError> {
    Ok(Passes(if name == "all" { PassName::all().collect() } else { vec![name.parse()?] }))
}

impl Arguments {
    /// Reads the program's arguments, or exits with help or a complaint.
    pub fn read(words: &[OsString]) -> Self {
        Self::from_words(words).unwrap_or_else(|error| error.exit())
    }

    fn from_words(words: &[OsString]) -> Result<Self, clap::Error> {
        let mut command = command();
        let words = &response_files::expand(words).map_err(|fault| command.error(ErrorKind::Io, fault))?;
        if let Some(fault) = refusals::find(words) {
            return Err(command.error(ErrorKind::UnknownArgument, fault));
        }
        let matches = command.try_get_matches_from_mut(with_two_dashes(&command, words))?;
        let mut arguments = Self::from_arg_matches(&matches)?;
        arguments.set_options(&matches).map_err(|fault| command.error(ErrorKind::ValueValidation, fault))?;
        if let Some(release) = words.first().and_then(|program| release_in_name(Path::new(program)))
            && !matches.contains_id("llvm-version")
            && let Err(fault) = arguments.options.set("llvm-version", release)
            && arguments.reverse
        {
            let message = format!("in the program's name, {fault}; pass --llvm-version");
            return Err(command.error(ErrorKind::InvalidValue, message));
        }
        if arguments.inputs.len() > 1 && arguments.out_dir.is_none() && !arguments.link {
            return Err(command.error(ErrorKind::TooManyValues, "several inputs need --out-dir or --link"));
        }
        if (arguments.reverse || arguments.to_text || arguments.to_binary)
            && let Some(name) = CHOOSING_CONTENT.iter().find(|name| matches.contains_id(name))
        {
            let message = format!(
                "--{name} acts only in a translation to SPIR-V; first run `llspv --{name}` on the input"
            );
            return Err(command.error(ErrorKind::ArgumentConflict, message));
        }
        Ok(arguments)
    }

    fn set_options(&mut self, matches: &ArgMatches) -> Result<(), String> {
        for option in Options::declarations() {
            for value in matches.get_many::<String>(option.name).into_iter().flatten() {
                self.options
                    .set(option.name, value)
                    .map_err(|fault| format!("invalid value {value:?} for '--{}': {fault}", option.name))?;
            }
        }
        let suffix = self.output.as_deref().and_then(Path::extension);
        if self.text || suffix.is_some_and(|suffix| suffix == "ll" || suffix == "spvasm") {
            self.options.set("format", "text").expect("text is a format");
        }
        Ok(())
    }

    pub fn inspection(&self) -> Inspection {
        let printed = self.print_after.iter().flat_map(|passes| passes.0.iter().copied());
        let inspection =
            printed.fold(Inspection::new(), Inspection::print_after).verify_each(self.verify_each);
        match self.run_pass {
            Some(pass) => inspection.only_pass(pass),
            None => inspection,
        }
    }
}

/// The number that ends a name such as `llvm-spirv-19`.
fn release_in_name(program: &Path) -> Option<&str> {
    let (_, suffix) = program.file_stem()?.to_str()?.rsplit_once('-')?;
    suffix.parse::<u8>().is_ok().then_some(suffix)
}

pub fn command() -> Command {
    let own_switch = |arg: Arg| match (arg.get_action(), arg.get_long()) {
        (ArgAction::SetTrue, Some(_)) => with_optional_value(arg, "BOOL", "true")
            .action(ArgAction::Set)
            .value_parser(BoolishValueParser::new())
            .default_value("false")
            .hide_default_value(true)
            .hide_possible_values(true),
        _ => arg,
    };
    Arguments::command().mut_args(own_switch).args(Options::declarations().iter().map(argument_for))
}

/// An argument that keeps each of its values as text, for the library to parse.
fn argument_for(option: &'static Declaration) -> Arg {
    let arg = Arg::new(option.name)
        .long(option.name)
        .aliases(option.alias)
        .help(option.help)
        // clap has a heading of this name already, and would print a second.
        .help_heading(Some(option.heading).filter(|&heading| heading != "Options"))
        .hide_short_help(option.is_rare)
        .action(ArgAction::Append);
    match option.value {
        ValueKind::Switch => with_optional_value(arg, "BOOL", "true"),
        ValueKind::Optional { placeholder, implied } => with_optional_value(arg, placeholder, implied),
        // A value may start with a dash, as in `--spirv-ext -all`.
        ValueKind::Required { placeholder } => arg.value_name(placeholder).allow_hyphen_values(true),
        ValueKind::OneOf { placeholder, words } => {
            arg.value_name(placeholder).value_parser(PossibleValuesParser::new(words))
        }
    }
}

/// LLVM's tools let even a switch have a value after `=`, as in `--spirv-text=false`.
fn with_optional_value(arg: Arg, placeholder: &'static str, implied: &'static str) -> Arg {
    arg.value_name(placeholder).num_args(0..=1).require_equals(true).default_missing_value(implied)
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
