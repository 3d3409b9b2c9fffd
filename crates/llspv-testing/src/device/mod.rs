//! Runs a kernel on an OpenCL driver, through the ICD loader.
//!
//! A kernel runs in a child process, where a crash harms no other test and `printf` can be captured. The
//! child is the test program itself, so a test program's `main` starts with [`serve_if_asked`].

mod drivers;
mod host;
mod worker;

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, process};

use anyhow::{Context, Result};

use crate::tools;
pub use drivers::{Driver, Place};
pub use host::Host;
pub use worker::Worker;

const CHILD_FLAG: &str = "--run-kernel";
const WORDS_LABEL: &str = "out: ";

/// One work-group of `kernel void test(global uint *in, global uint *out)`.
///
/// `in[i]` is `(i + 1) * 2654435761`, and `out` starts as zeros. A third parameter gets an image of 8 by 8
/// RGBA pixels, with an unsigned byte for each channel, whose words start as `in` does.
pub struct Launch {
    /// SPIR-V files, which the driver links if there are several, or one file of bitcode.
    pub modules: Vec<PathBuf>,
    /// The length of both buffers.
    pub words: usize,
    /// The size of the work-group in each of its dimensions.
    pub work_items: Vec<usize>,
}

/// What a kernel left behind.
pub struct Outcome {
    /// The output buffer.
    pub words: Vec<u32>,
    /// The lines that it printed.
    pub printed: Vec<String>,
}

impl Launch {
    /// A single work-item.
    pub fn new(module: &Path, words: usize) -> Self {
        Self { modules: vec![module.to_owned()], words, work_items: vec![1] }
    }

    /// `llspv` is the program under test, with which PoCL reads the modules.
    pub fn run(&self, place: impl Into<Place>, llspv: impl AsRef<Path>) -> Result<Outcome> {
        let session = place.into().prepare(llspv.as_ref())?;
        let mut child = session.command(&env::current_exe()?);
        let sizes: Vec<String> = self.work_items.iter().map(usize::to_string).collect();
        child.arg(CHILD_FLAG).args([self.words.to_string(), sizes.join(" ")]);
        let output = tools::run(child.args(&self.modules))?;
        session.check_reader()?;

        let mut printed: Vec<String> = output.lines().map(str::to_owned).collect();
        // The C library may hold back what the kernel printed until the process exits.
        let at = printed.iter().position(|line| line.starts_with(WORDS_LABEL));
        let line = printed.remove(at.context("the kernel's process printed no result")?);
        Ok(Outcome { words: parse_words(&line)?, printed })
    }
}

/// Compiles OpenCL C 2.0 to SPIR-V that every driver loads, in a file of the same stem in `folder`.
pub fn compile(source: &Path, llspv: impl AsRef<Path>, folder: &Path) -> Result<PathBuf> {
    let stem = folder.join(source.file_stem().context("the source has no name")?);
    let (bitcode, module) = (stem.with_extension("bc"), stem.with_extension("spv"));
    let flags = ["--target=spir64", "-cl-std=CL2.0", "-O2", "-c", "-emit-llvm", "-o"];
    tools::run(tools::command("clang-22")?.args(flags).args([&bitcode, source]))?;
    tools::run(
        Command::new(llspv.as_ref()).args(["--spirv-max-version=1.4", "-o"]).args([&module, &bitcode]),
    )?;
    Ok(module)
}

/// If this process is the child that [`Launch::run`] or [`Worker::start`] starts, runs its kernels and exits.
pub fn serve_if_asked() {
    let arguments: Vec<String> = env::args().collect();
    let result = match &arguments[..] {
        [_, flag, words, work_items, modules @ ..] if flag == CHILD_FLAG => serve(words, work_items, modules),
        [_, flag, words] if flag == worker::FLAG => words.parse().map_err(Into::into).and_then(worker::serve),
        _ => return,
    };
    if let Err(error) = &result {
        eprintln!("{error:#}");
    }
    process::exit(result.is_err().into())
}

fn serve(words: &str, work_items: &str, modules: &[String]) -> Result<()> {
    let launch = Launch {
        modules: modules.iter().map(PathBuf::from).collect(),
        words: words.parse()?,
        work_items: work_items.split(' ').map(str::parse).collect::<Result<_, _>>()?,
    };
    let words = host::run(&Host::open()?, &launch)?;
    print_words(&words);
    Ok(())
}

fn print_words(words: &[u32]) {
    println!("{WORDS_LABEL}{}", words.iter().map(u32::to_string).collect::<Vec<_>>().join(" "));
}

fn parse_words(line: &str) -> Result<Vec<u32>> {
    Ok(line[WORDS_LABEL.len()..].split(' ').map(str::parse).collect::<Result<_, _>>()?)
}
