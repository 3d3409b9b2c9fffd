//! All that the `llspv` program does. It is a library only so that the Python package can hold the program too.

mod arguments;
mod batch;
mod files;
mod installed;
mod job;
mod refusals;
mod response_files;
mod wording;

use std::ffi::OsString;
use std::io::{Write, stderr};
use std::path::Path;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use clap::error::ErrorKind;
use llspv::{Inspection, Timings};

use arguments::Arguments;
use files::{Content, Protected};
use job::Job;

/// Runs a command line, whose first word is the program's name. It takes over the process's signals, and may exit.
pub fn run(words: &[OsString]) -> ExitCode {
    let start = Instant::now();
    let (arguments, timings) = (Arguments::read(words), Timings::new());
    let inspection = arguments.inspection();
    let result = match about_the_program(&arguments) {
        Some(text) => files::write(Path::new("-"), &text.into(), Content::Text)
            .map_err(|error| format!("error: {error}")),
        None => work(&arguments, &timings, &inspection),
    };
    let _ = write!(stderr(), "{}", inspection.take_printed());
    let times = arguments.time_passes.then(|| time_table(&timings, start.elapsed()));
    for message in result.as_ref().err().into_iter().chain(&times) {
        // With standard error closed there is nobody to tell; the status still says it.
        let _ = writeln!(stderr(), "{message}");
    }
    if result.is_ok() { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

fn work(arguments: &Arguments, timings: &Timings, inspection: &Inspection) -> Result<(), String> {
    files::delay_signals_while_writing();
    if arguments.print_devices {
        let output = arguments.output.as_deref().unwrap_or(Path::new("-"));
        return installed::write_profiles(output, arguments.out_dir.as_deref());
    }
    let job = Job::new(arguments, timings, inspection);
    // Only a user who names the output may replace an input with it.
    let protected =
        if arguments.output.is_some() { Protected::default() } else { Protected::new(&arguments.inputs) };
    let Some(folder) = &arguments.out_dir else {
        let input = &arguments.inputs[0];
        let output = arguments.output.clone().unwrap_or_else(|| job.output_for(input));
        if arguments.link {
            return job.link_files(&arguments.inputs, &output, &protected);
        }
        return job.run_on_file(input, &output, &protected);
    };
    let files = batch::plan(&job, &arguments.inputs, folder)
        .unwrap_or_else(|fault| arguments::command().error(ErrorKind::ValueValidation, fault).exit());
    batch::run(&job, &files, folder, &protected, arguments.options.jobs())
}

/// The version, the completions or the manual page, if one is asked for.
fn about_the_program(arguments: &Arguments) -> Option<Vec<u8>> {
    let mut text = Vec::new();
    if arguments.version {
        // Build systems look for the second line to match a translator to their LLVM.
        let (own, llvm) = (env!("CARGO_PKG_VERSION"), arguments.options.llvm_version());
        text = format!("llspv {own}\n  LLVM version {llvm}.0.0\n").into();
    } else if arguments.print_man_page {
        clap_mangen::Man::new(arguments::command()).render(&mut text).expect("a vector takes any write");
    } else {
        clap_complete::generate(arguments.print_completions?, &mut arguments::command(), "llspv", &mut text);
    }
    Some(text)
}

fn time_table(timings: &Timings, total: Duration) -> String {
    let row = |(stage, time): (&str, Duration)| {
        format!("{:10.3} ms {:5.1}%  {stage}", time.as_secs_f64() * 1e3, 100.0 * time.div_duration_f64(total))
    };
    let stages = timings.stages();
    let rest = total.saturating_sub(stages.iter().map(|stage| stage.1).sum());
    stages
        .into_iter()
        .chain([("files and start-up", rest), ("total", total)])
        .map(row)
        .collect::<Vec<_>>()
        .join("\n")
}
