//! Random, well-defined programs over all that the legaliser handles. Each runs on the host, compiled by
//! clang for x86-64, and on each OpenCL driver, through llspv with that driver's profile; every byte that
//! they write must agree. A driver gets every statement but those with [features](features) that nothing can stand for.
//!
//! A few seeds run by default. `LLSPV_SEEDS` names others, and a filter picks the route and the driver:
//!
//! ```text
//! LLSPV_SEEDS=0..5000 cargo test --release -p llspv-cli --test random -- "direct on rusticl"
//! ```
//!
//! Modules for `intel-gpu` are only validated. They are copied to the folder that `LLSPV_MODULES` names, for `ocloc`.

mod arithmetic;
mod control;
mod features;
mod generic;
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
use llspv_testing::device::{self, Driver, Launch};
use llspv_testing::{seeds, tools};

use features::Target;
use program::{Batch, Side};

const DEFAULT_SEEDS: Range<u64> = 0..20;
/// Starting a compiler costs more than compiling one program.
const PROGRAMS_IN_A_BATCH: usize = 20;
const LLSPV: &str = env!("CARGO_BIN_EXE_llspv");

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
    let seeds = seeds::chosen(DEFAULT_SEEDS)?;
    let mut trials = Vec::new();
    for (name, route) in ROUTES {
        for target in Driver::ALL.map(Target::Driver).into_iter().chain([Target::IntelGpu]) {
            let driver = (target != Target::IntelGpu).then(|| target.name());
            let needs = ["clang-22", "opt-22", "spirv-val"].into_iter().chain(driver);
            for batch in seeds::batches(&seeds, PROGRAMS_IN_A_BATCH) {
                let title = format!("{name} on {} {batch:?}", target.name());
                let test = move |scratch: &Path| match target {
                    Target::Driver(driver) => compare(batch, route, driver, scratch),
                    Target::IntelGpu => write_for_gpu(batch, (name, route), scratch),
                };
                trials.push(tools::trial(title, needs.clone(), move || tools::in_scratch_folder(test)));
            }
        }
    }
    libtest_mimic::run(&Arguments::from_args(), trials).exit()
}

fn write_for_gpu(seeds: Range<u64>, (name, route): (&str, Route), scratch: &Path) -> Result<()> {
    let file_name = format!("{name}-{}.spv", seeds.start);
    let spirv = translate(&Batch::generate(seeds, Target::IntelGpu), route, Target::IntelGpu, scratch)?;
    if let Some(folder) = env::var_os("LLSPV_MODULES") {
        fs::copy(spirv, Path::new(&folder).join(file_name))?;
    }
    Ok(())
}

fn compare(seeds: Range<u64>, route: Route, driver: Driver, scratch: &Path) -> Result<()> {
    let batch = Batch::generate(seeds, Target::Driver(driver));
    let host = on_host(&batch, scratch).context("on the host")?;
    let spirv = translate(&batch, route, Target::Driver(driver), scratch)?;
    let words = Launch::new(&spirv, batch.buffer_bytes().div_ceil(4)).run(driver, LLSPV)?.words;
    let device: Vec<u8> = words.into_iter().flat_map(u32::to_le_bytes).collect();
    match batch.differences(&host, &device)[..] {
        [] => Ok(()),
        ref found => bail!("{}", found.join("\n")),
    }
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

fn translate(batch: &Batch, route: Route, target: Target, scratch: &Path) -> Result<PathBuf> {
    let step = |mut command: Command, flags: &[&str], input: &Path, output: &str| -> Result<PathBuf> {
        tools::run(command.args(flags).arg(input).arg("-o").arg(scratch.join(output)))?;
        Ok(scratch.join(output))
    };
    let llspv = || Command::new(LLSPV);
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
    let device = format!("--device={}", target.name());
    let spirv = step(llspv(), &[&device, version], &llvm, "device.spv")?;
    tools::run(tools::command("spirv-val")?.arg(&spirv))?;
    Ok(spirv)
}
