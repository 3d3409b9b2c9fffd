//! Finds and runs outside programs.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use libtest_mimic::Trial;

use crate::device::Driver;

/// Where `scripts/install-tools` puts what does not go on `PATH`: one folder for each package.
pub fn home() -> PathBuf {
    env::var_os("LLSPV_TOOLS")
        .map_or_else(|| env::home_dir().unwrap_or_default().join(".cache/llspv-tools"), PathBuf::from)
}

/// Whether a missing tool is a failure, not a reason to skip.
pub fn are_required() -> bool {
    env::var_os("LLSPV_REQUIRE_TOOLS").is_some()
}

/// A program from the installed packages, or else from `PATH`.
pub fn find(name: &str) -> Option<PathBuf> {
    let mut packages: Vec<PathBuf> =
        home().read_dir().into_iter().flatten().flatten().map(|entry| entry.path().join("bin")).collect();
    packages.sort();
    let path = env::var_os("PATH").unwrap_or_default();
    packages
        .into_iter()
        .chain(env::split_paths(&path))
        .map(|folder| folder.join(name))
        .find(|program| program.is_file())
}

pub fn command(name: &str) -> Result<Command> {
    find(name)
        .map(Command::new)
        .with_context(|| format!("{name} is not installed: run scripts/install-tools"))
}

/// Runs a command that must succeed, and gives back its standard output.
pub fn run(command: &mut Command) -> Result<String> {
    let output = command.output().with_context(|| format!("cannot start {command:?}"))?;
    ensure!(
        output.status.success(),
        "{command:?}: {}\n{}",
        output.status,
        String::from_utf8_lossy(&output.stderr)
    );
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}

/// Runs a test in a new folder, which a failure keeps and names.
pub fn in_scratch_folder(test: impl FnOnce(&Path) -> Result<()>) -> Result<()> {
    let scratch = tempfile::Builder::new().prefix("llspv-test-").tempdir()?;
    test(scratch.path()).with_context(|| format!("the files are in {}", scratch.keep().display()))
}

/// The first thing that a test needs and that is missing, as a reason to skip it. A need is the name of
/// a program or of a [`Driver`].
pub fn reason_to_skip<'a>(needs: impl IntoIterator<Item = &'a str>) -> Option<String> {
    let is_missing = |&need: &&str| match need.parse::<Driver>() {
        Ok(driver) => !driver.is_installed(),
        Err(_) => find(need).is_none(),
    };
    needs.into_iter().find(is_missing).filter(|_| !are_required()).map(|need| format!("needs {need}"))
}

/// A test that shows as ignored, with the reason, where something that it needs is missing.
pub fn trial<'a>(
    name: impl Into<String>,
    needs: impl IntoIterator<Item = &'a str>,
    test: impl FnOnce() -> Result<()> + Send + 'static,
) -> Trial {
    let skip = reason_to_skip(needs);
    let trial = Trial::test(name, || test().map_err(|error| format!("{error:#}").into()));
    trial.with_ignored_flag(skip.is_some()).with_kind(skip.unwrap_or_default())
}
