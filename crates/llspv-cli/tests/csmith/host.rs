//! Runs a kernel as a program of the host, with no driver in between.

use std::fs;
use std::os::unix::process::ExitStatusExt;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus};
use std::sync::OnceLock;

use anyhow::{Result, anyhow, bail};
use nix::sys::signal::Signal;
use tempfile::TempDir;

use crate::folder::Folder;

/// Of processor time. Nearly every program that ends at all takes under one.
const SOURCE_MILLISECONDS: u32 = 50;
const BITCODE_MILLISECONDS: u32 = 3000;

pub enum Ending {
    Checksum(u64),
    OutOfTime,
    Crash(ExitStatus),
}

pub struct Host {
    shared: TempDir,
    /// The program that loads each kernel, and has its builtins.
    loader: OnceLock<Result<PathBuf>>,
}

impl Host {
    pub fn new() -> Result<Self> {
        Ok(Self { shared: tempfile::tempdir()?, loader: OnceLock::new() })
    }

    /// Compiles it as C, with a trap for undefined behaviour.
    pub fn run_source(&self, folder: &Folder, source: &str) -> Result<Ending> {
        // An access to a member of a packed struct through a pointer is among what these find.
        let options = "-Wno-incompatible-pointer-types -fsanitize=undefined -fsanitize-trap=undefined";
        self.run(folder, &format!("{options} {source}"), "native", SOURCE_MILLISECONDS)
    }

    /// Takes bitcode for SPIR, whose address spaces are all one on the host.
    pub fn run_bitcode(&self, folder: &Folder, bitcode: &str) -> Result<u64> {
        match self.run(folder, bitcode, bitcode, BITCODE_MILLISECONDS)? {
            Ending::Checksum(checksum) => Ok(checksum),
            Ending::OutOfTime => bail!("it does not end"),
            Ending::Crash(status) => bail!("it ends with {status}"),
        }
    }

    fn run(&self, folder: &Folder, input: &str, stem: &str, milliseconds: u32) -> Result<Ending> {
        let loader = self.loader.get_or_init(|| build_loader(self.shared.path(), folder.llspv));
        let loader = loader.as_ref().map_err(|error| anyhow!("{error:#}"))?;
        // A library links in a fraction of the time of a program.
        folder.run(&format!("clang-22 -fno-crash-diagnostics -O0 -w -fPIC -c {input} -o {stem}.o"))?;
        folder.run(&format!("ld -shared -Bsymbolic {stem}.o -o {stem}.so"))?;
        let library = folder.file(&format!("{stem}.so"));
        let output = Command::new(loader).arg(library).arg(milliseconds.to_string()).output()?;
        Ok(match output.status {
            status if status.success() => Ending::Checksum(str::from_utf8(&output.stdout)?.parse()?),
            status if status.signal() == Some(Signal::SIGVTALRM as i32) => Ending::OutOfTime,
            status if status.signal().is_some() => Ending::Crash(status),
            _ => bail!("it does not load: {}", String::from_utf8_lossy(&output.stderr)),
        })
    }
}

fn build_loader(path: &Path, llspv: &Path) -> Result<PathBuf> {
    let folder = Folder::new(path, llspv);
    fs::write(folder.file("main.c"), include_str!("host_main.c"))?;
    fs::write(folder.file("builtins.cl"), include_str!("host_builtins.cl"))?;
    folder.run("clang-22 --target=spir64 -cl-std=CL2.0 -cl-no-stdinc -O0 -w -c -emit-llvm builtins.cl")?;
    // The kernels also call what divides wide integers.
    folder.run("clang-22 -O0 -w -rdynamic main.c builtins.bc -Wl,--no-as-needed -lgcc_s -o host")?;
    Ok(folder.file("host"))
}
