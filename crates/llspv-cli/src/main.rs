//! The `llspv` program.

mod arguments;
mod files;
mod job;

use std::io::{IsTerminal, Write, stderr, stdout};
use std::path::Path;
use std::process::ExitCode;

use arguments::Arguments;
use job::Job;

fn main() -> ExitCode {
    let arguments = Arguments::from_environment();
    if arguments.version {
        // Build systems look for the second line to match a translator to their LLVM.
        let (own, llvm) = (env!("CARGO_PKG_VERSION"), arguments.llvm_version.unwrap_or_default());
        let written = writeln!(stdout(), "llspv {own}\n  LLVM version {llvm}.0.0");
        return if written.is_ok() { ExitCode::SUCCESS } else { ExitCode::FAILURE };
    }
    let job = Job::new(&arguments);
    let output = arguments.output.clone().unwrap_or_else(|| job.output_for(&arguments.input));
    match translate(&job, &arguments.input, &output) {
        Ok(()) => ExitCode::SUCCESS,
        Err(report) => {
            // With standard error closed there is nobody to tell; the status still says it.
            let _ = writeln!(stderr(), "{report}");
            ExitCode::FAILURE
        }
    }
}

/// Does the job on one file, or gives back the report of its failure.
fn translate(job: &Job, input: &Path, output: &Path) -> Result<(), String> {
    let bytes = files::read(input).map_err(|error| format!("error: cannot read {input:?}: {error}"))?;
    let name = if files::is_standard(input) { "<stdin>".into() } else { input.to_string_lossy() };
    let colour = || stderr().is_terminal() && std::env::var_os("NO_COLOR").is_none();
    let result = job.run(&bytes).map_err(|error| error.report(&name, colour()))?;
    files::write(output, &result, job.content())
        .map_err(|error| format!("error: cannot write {output:?}: {error}"))
}
