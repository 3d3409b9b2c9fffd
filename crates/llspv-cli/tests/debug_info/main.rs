//! Debug information, as outside tools see it. Single constructs are tested by the files in `cases/debug`.

mod damaged;
mod round_trip;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, anyhow, ensure};
use libtest_mimic::{Arguments, Trial};
use llspv::{LlvmFormat, ToLlvm, ToSpirv};
use llspv_testing::tools;

const VERSIONS: [&str; 3] = ["ocl-100", "nonsemantic-shader-100", "nonsemantic-shader-200"];

fn trial(name: String, needs: &[&str], test: impl FnOnce(&Scratch) -> Result<()> + Send + 'static) -> Trial {
    tools::trial(name, needs.iter().copied(), || test(&Scratch::new()?))
}

fn main() {
    let trials =
        VERSIONS.into_iter().flat_map(|it| round_trip::trials(it).into_iter().chain(damaged::trials(it)));
    libtest_mimic::run(&Arguments::from_args(), trials.collect()).exit()
}

/// A file of `cases/debug`, compiled to LLVM text.
fn compile(name: &str, flags: &[&str]) -> Result<String> {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases/debug").join(name);
    let common = ["--target=spir64", "-cl-std=CL2.0", "-g", "-S", "-emit-llvm", "-o", "-"];
    tools::run(tools::command("clang-22")?.args(common).args(flags).arg(source))
}

fn forward(llvm: &str, version: &str) -> Result<Vec<u8>> {
    let options = ToSpirv::new().debug_info_version(version.parse()?);
    llspv::to_spirv(llvm.as_bytes(), &options).map_err(|error| anyhow!(error.report("input", false)))
}

fn reverse(spirv: &[u8], release: u32, format: LlvmFormat) -> Result<Vec<u8>> {
    let options = ToLlvm::new().llvm_version(release.to_string().parse()?).format(format);
    llspv::to_llvm(spirv, &options).map_err(|error| anyhow!(error.report("input", false)))
}

/// A folder for the files that tools read.
struct Scratch(tempfile::TempDir);

impl Scratch {
    fn new() -> Result<Self> {
        Ok(Self(tempfile::tempdir()?))
    }

    fn file(&self, name: &str, content: &[u8]) -> Result<PathBuf> {
        let path = self.0.path().join(name);
        fs::write(&path, content)?;
        Ok(path)
    }

    fn validate(&self, spirv: &[u8]) -> Result<()> {
        tools::run(tools::command("spirv-val")?.arg(self.file("valid.spv", spirv)?)).map(drop)
    }

    /// LLVM only warns of faulty debug information, and strips it.
    fn verify(&self, llvm: &[u8], release: u32) -> Result<()> {
        let mut opt: Command = tools::command(&format!("opt-{release}"))?;
        let output =
            opt.args(["-passes=verify", "-disable-output"]).arg(self.file("verified", llvm)?).output()?;
        let report = String::from_utf8_lossy(&output.stderr);
        ensure!(output.status.success() && !report.contains("debug info"), "{report}");
        Ok(())
    }
}
