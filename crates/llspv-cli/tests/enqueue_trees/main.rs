//! Random [programs](program) of device-side enqueue, whose results do not depend on scheduling. Intel's own enqueue, and our
//! layer on PoCL and Rusticl, must each write the words that the generator [expects](expected).
//!
//! A few seeds run by default, and `LLSPV_SEEDS` names others. Nearly all the time goes to the drivers' compilers. A long run
//! saves some of it if llvmpipe does not optimise, and PoCL compiles each kernel only once:
//!
//! ```text
//! export GALLIVM_PERF=nopt POCL_WORK_GROUP_SPECIALIZATION=0
//! LLSPV_SEEDS=0..1000 cargo test --test enqueue_trees
//! ```
//!
//! Leave Intel's vectoriser on. Without it, that runtime gets seed 57 wrong, from `llvm-spirv`'s SPIR-V too.
//!
//! `LLSPV_PROGRAM` names another build of llspv to test. The layer is the one beside this program.

mod captures;
mod expected;
mod program;
mod range;
mod source;

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Result, ensure};
use fastrand::Rng;
use libtest_mimic::Arguments;
use llspv_testing::device::{self, Driver, Launch, Place};
use llspv_testing::{seeds, tools};

use program::Program;

const DEFAULT_SEEDS: Range<u64> = 0..4;
/// They share the cost of starting the compilers and the drivers.
const PROGRAMS_IN_A_BATCH: usize = 10;

fn llspv() -> PathBuf {
    env::var_os("LLSPV_PROGRAM").unwrap_or(env!("CARGO_BIN_EXE_llspv").into()).into()
}

/// How source becomes SPIR-V.
struct Build {
    clang: &'static str,
    clang_flags: [&'static str; 2],
    version: &'static str,
}

impl Build {
    /// One seed that is run alone gets the same as its batch did.
    fn for_seed(seed: u64) -> Self {
        let rng = &mut Rng::with_seed(seed / PROGRAMS_IN_A_BATCH as u64);
        let level = rng.choice(["-O0", "-O1", "-O2", "-O3", "-Os"]).unwrap();
        Self {
            clang: rng.choice(["clang-22", "clang-22", "clang-14"]).unwrap(),
            clang_flags: [level, rng.choice(["-g0", "-g0", "-g"]).unwrap()],
            version: rng.choice(["1.0", "1.1", "1.2", "1.3", "1.4"]).unwrap(),
        }
    }

    fn run(&self, text: &str, scratch: &Path) -> Result<PathBuf> {
        let [source, bitcode, spirv] = ["trees.cl", "trees.bc", "trees.spv"].map(|name| scratch.join(name));
        fs::write(&source, text)?;
        let flags = ["--target=spir64", "-cl-std=CL2.0", "-c", "-emit-llvm", "-o"];
        tools::run(tools::command(self.clang)?.args(self.clang_flags).args(flags).args([&bitcode, &source]))?;
        tools::run(
            Command::new(llspv()).args(["--spirv-max-version", self.version, "-o"]).args([&spirv, &bitcode]),
        )?;
        tools::run(tools::command("spirv-val")?.arg(&spirv))?;
        tools::run(Command::new(llspv()).arg("--check").arg(&spirv))?;
        Ok(spirv)
    }
}

fn places() -> [Place; 3] {
    [Driver::IntelCpu.into(), Driver::Pocl.through_layer(), Driver::Rusticl.through_layer()]
}

fn main() -> Result<()> {
    device::serve_if_asked();
    let trial = |batch: Range<u64>| {
        let build = Build::for_seed(batch.start);
        let title =
            format!("{batch:?} by {} {} to {}", build.clang, build.clang_flags.join(" "), build.version);
        let needs = [build.clang, "spirv-val"].into_iter().chain(Driver::ALL.map(Driver::name));
        tools::trial(title, needs, move || {
            tools::in_scratch_folder(|scratch| compare(batch, &build, scratch))
        })
    };
    let trials = seeds::batches(&seeds::chosen(DEFAULT_SEEDS)?, PROGRAMS_IN_A_BATCH).map(trial);
    libtest_mimic::run(&Arguments::from_args(), trials.collect()).exit()
}

fn compare(seeds: Range<u64>, build: &Build, scratch: &Path) -> Result<()> {
    let programs: Vec<Program> = seeds.map(Program::generate).collect();
    let spirv = build.run(&source::module(&programs), scratch)?;
    let mut launch = Launch::new(&spirv, programs.iter().map(|program| program.root().words()).sum());
    launch.work_items = vec![expected::ROOT_ITEMS as usize];
    let mut faults = Vec::new();
    for place in places() {
        let found = match launch.run(place, llspv()) {
            Ok(outcome) => differences(&programs, &outcome.words),
            Err(error) => vec![format!("{error:#}")],
        };
        faults.extend(found.into_iter().map(|fault| format!("on {place}: {fault}")));
    }
    ensure!(faults.is_empty(), "\n{}", faults.join("\n"));
    Ok(())
}

/// One for each program that wrote something else.
fn differences(programs: &[Program], mut written: &[u32]) -> Vec<String> {
    let difference = |program: &Program| {
        let wanted = expected::words(program);
        let found = written.split_off(..wanted.len()).expect("the buffer has each program's words");
        let wrong: Vec<usize> = (0..wanted.len()).filter(|&at| found[at] != wanted[at]).collect();
        let &at = wrong.first()?;
        Some(format!(
            "seed {} has {:#x} for {:#x} in word {at}, and {} of its {} words are wrong",
            program.seed,
            found[at],
            wanted[at],
            wrong.len(),
            wanted.len()
        ))
    };
    programs.iter().filter_map(difference).collect()
}
