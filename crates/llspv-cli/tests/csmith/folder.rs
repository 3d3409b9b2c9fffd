//! The folder of one seed, and the commands that run in it.

use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use llspv_testing::tools;

/// A tool that hangs ends with status 124.
const MOST_SECONDS: &str = "60";

pub struct Folder<'a> {
    path: &'a Path,
    pub llspv: &'a Path,
}

impl<'a> Folder<'a> {
    pub fn new(path: &'a Path, llspv: &'a Path) -> Self {
        Self { path, llspv }
    }

    pub fn file(&self, name: &str) -> PathBuf {
        self.path.join(name)
    }

    /// Runs a line of words, of which the first names a tool or `llspv`, and gives back what it prints.
    pub fn run(&self, line: &str) -> Result<String> {
        writeln!(File::options().create(true).append(true).open(self.file("commands"))?, "{line}")?;
        let words = shlex::split(line).context("a quote is not closed")?;
        let program = match words[0].as_str() {
            "llspv" => self.llspv.into(),
            tool => tools::command(tool)?.get_program().to_owned(),
        };
        let mut command = Command::new("timeout");
        tools::run(command.arg(MOST_SECONDS).arg(program).args(&words[1..]).current_dir(self.path))
    }
}
