//! Random, well-defined programs over all that the legaliser handles. Each runs on the host, compiled by
//! clang for x86-64, and on the OpenCL device, through llspv; every byte that they write must agree.
//!
//! A few seeds run by default. `LLSPV_SEEDS` names others, and a filter picks the way to the device:
//!
//! ```text
//! LLSPV_SEEDS=0..5000 cargo test --release -p llspv-cli --test random -- direct
//! ```

mod arithmetic;
mod control;
mod memory;
mod odd_vectors;
mod program;
mod types;
mod vectors;

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, bail};
use libtest_mimic::Arguments;
use llspv_testing::{device, tools};

use program::{Batch, Side};

const DEFAULT_SEEDS: Range<u64> = 0..20;
/// Starting a compiler costs more than compiling one program.
const PROGRAMS_IN_A_BATCH: usize = 20;
const NEEDS: [&str; 4] = ["clang-22", "opt-22", "spirv-val", "device"];

/// A way from LLVM text to the device.
#[derive(Clone, Copy)]
enum Route {
    Direct,
    /// By `opt -O2` and bitcode, to the oldest SPIR-V.
    Optimised,
    /// To SPIR-V, back to LLVM, and forward again.
    RoundTrip,
}

const ROUTES: [(&str, Route); 3] =
    [("direct", Route::Direct), ("optimised", Route::Optimised), ("round_trip", Route::RoundTrip)];

fn main() -> Result<()> {
    device::serve_if_asked();
    let seeds = env::var("LLSPV_SEEDS").map_or(Ok(DEFAULT_SEEDS), |text| parse_seeds(&text))?;
    let mut trials = Vec::new();
    for (name, route) in ROUTES {
        for first in seeds.clone().step_by(PROGRAMS_IN_A_BATCH) {
            let batch = first..seeds.end.min(first + PROGRAMS_IN_A_BATCH as u64);
            trials.push(tools::trial(format!("{name} {batch:?}"), NEEDS, move || compare(batch, route)));
        }
    }
    libtest_mimic::run(&Arguments::from_args(), trials).exit()
}

fn parse_seeds(text: &str) -> Result<Range<u64>> {
    let (first, end) = text.split_once("..").context("LLSPV_SEEDS is a range, such as 0..5000")?;
    Ok(first.parse()?..end.parse()?)
}

fn compare(seeds: Range<u64>, route: Route) -> Result<()> {
    let (batch, scratch) = (Batch::generate(seeds), tempfile::tempdir()?);
    let outcome = on_host(&batch, scratch.path()).context("on the host").and_then(|host| {
        let spirv = translate(&batch, route, scratch.path())?;
        let words = device::run(&spirv, batch.output_bytes().div_ceil(4))?.words;
        let device: Vec<u8> = words.into_iter().flat_map(u32::to_le_bytes).collect();
        match batch.differences(&host, &device)[..] {
            [] => Ok(()),
            ref found => bail!("{}", found.join("\n")),
        }
    });
    outcome.with_context(|| format!("the files are in {}", scratch.keep().display()))
}

fn on_host(batch: &Batch, scratch: &Path) -> Result<Vec<u8>> {
    let [text, source, program] = ["host.ll", "host.bc", "host"].map(|name| scratch.join(name));
    fs::write(&text, batch.text(Side::Host))?;
    // The x86 back end is far more dependable on scalars than on odd vectors.
    tools::run(tools::command("opt-22")?.arg("-passes=scalarizer").arg(&text).arg("-o").arg(&source))?;
    tools::run(
        tools::command("clang-22")?.args(["-O0", "-w"]).arg(&source).args(["-lm", "-o"]).arg(&program),
    )?;
    let output = Command::new(&program).output()?;
    anyhow::ensure!(output.status.success(), "the program ended with {}", output.status);
    Ok(output.stdout)
}

fn translate(batch: &Batch, route: Route, scratch: &Path) -> Result<PathBuf> {
    let step = |mut command: Command, flags: &[&str], input: &Path, output: &str| -> Result<PathBuf> {
        tools::run(command.args(flags).arg(input).arg("-o").arg(scratch.join(output)))?;
        Ok(scratch.join(output))
    };
    let llspv = || Command::new(env!("CARGO_BIN_EXE_llspv"));
    let (mut llvm, mut version) = (scratch.join("device.ll"), "--spirv-max-version=1.4");
    fs::write(&llvm, batch.text(Side::Device))?;
    match route {
        Route::Direct => {}
        Route::Optimised => {
            llvm = step(tools::command("opt-22")?, &["-O2"], &llvm, "optimised.bc")?;
            version = "--spirv-max-version=1.0";
        }
        Route::RoundTrip => {
            let first = step(llspv(), &[version], &llvm, "first.spv")?;
            llvm = step(llspv(), &["-r", "--spirv-target-env=CL2.0"], &first, "back.bc")?;
        }
    }
    let spirv = step(llspv(), &[version], &llvm, "device.spv")?;
    tools::run(tools::command("spirv-val")?.arg(&spirv))?;
    Ok(spirv)
}
