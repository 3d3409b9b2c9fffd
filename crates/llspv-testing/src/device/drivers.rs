//! The drivers that `scripts/install-tools` installs, and how a process comes to load one.

use std::env;
use std::fmt::{self, Display};
use std::fs::{self, Permissions};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::str::FromStr;

use anyhow::{Context, Result, ensure};
use tempfile::TempDir;

use crate::tools;

/// A driver that hangs fails its test, with status 124.
const MOST_SECONDS: &str = "300";

/// PoCL's name for its translator. The number tells llspv which release of LLVM to write for.
const POCL_READER: &str = "llvm-spirv-19";

/// Notes its arguments, and hands them to the link beside it.
const POCL_READER_SCRIPT: &str = r#"#!/bin/sh
echo "$*" >>"${0%/*}/calls"
exec "${0%/*}/link/${0##*/}" "$@"
"#;

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Driver {
    /// Intel's CPU runtime, which has every feature and hides most undefined behaviour.
    IntelCpu,
    /// PoCL, with llspv as its translator: a test runs both directions.
    Pocl,
    /// Mesa's Rusticl on llvmpipe, whose SPIR-V reader shares no code with the others.
    Rusticl,
}

impl Driver {
    pub const ALL: [Self; 3] = [Self::IntelCpu, Self::Pocl, Self::Rusticl];

    pub fn name(self) -> &'static str {
        match self {
            Self::IntelCpu => "intel-cpu",
            Self::Pocl => "pocl",
            Self::Rusticl => "rusticl",
        }
    }

    fn folder(self) -> PathBuf {
        tools::home().join("drivers").join(self.name())
    }

    fn vendors(self) -> PathBuf {
        self.folder().join("etc/OpenCL/vendors")
    }

    pub fn is_installed(self) -> bool {
        self.vendors().is_dir()
    }

    pub fn through_layer(self) -> Place {
        Place { driver: self, has_layer: true }
    }
}

/// A driver, alone or behind llspv's layer. It is written as `pocl` or `pocl+layer`.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Place {
    pub driver: Driver,
    pub has_layer: bool,
}

impl From<Driver> for Place {
    fn from(driver: Driver) -> Self {
        Self { driver, has_layer: false }
    }
}

impl FromStr for Place {
    type Err = anyhow::Error;

    fn from_str(name: &str) -> Result<Self> {
        let driver = name.strip_suffix("+layer");
        Ok(Self { driver: driver.unwrap_or(name).parse()?, has_layer: driver.is_some() })
    }
}

impl Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}{}", self.driver.name(), if self.has_layer { "+layer" } else { "" })
    }
}

impl Place {
    /// `llspv` is the program under test, with which PoCL reads modules.
    pub fn prepare(self, llspv: &Path) -> Result<Session> {
        let Self { driver, has_layer } = self;
        ensure!(driver.is_installed(), "{} is not installed: run scripts/install-tools", driver.name());
        // Cargo builds it beside each test program that depends on its crate.
        let layer = has_layer.then_some(env::current_exe()?.with_file_name("libllspv_layer.so"));
        ensure!(layer.as_ref().is_none_or(|layer| layer.is_file()), "{layer:?} was not built");
        let scratch = tempfile::tempdir()?;
        if driver == Driver::Pocl {
            let (links, script) = (scratch.path().join("link"), scratch.path().join(POCL_READER));
            fs::create_dir(&links)?;
            symlink(llspv, links.join(POCL_READER))?;
            fs::write(&script, POCL_READER_SCRIPT)?;
            fs::set_permissions(&script, Permissions::from_mode(0o755))?;
        }
        Ok(Session { driver, layer, scratch })
    }
}

impl FromStr for Driver {
    type Err = anyhow::Error;

    fn from_str(name: &str) -> Result<Self> {
        let named = Self::ALL.into_iter().find(|driver| driver.name() == name);
        named.with_context(|| format!("`{name}` is none of the drivers {:?}", Self::ALL.map(Self::name)))
    }
}

/// One use of a driver, with the files that it needs.
pub struct Session {
    driver: Driver,
    layer: Option<PathBuf>,
    scratch: TempDir,
}

impl Session {
    /// A command for a program that is to find this driver and no other.
    pub fn command(&self, program: &Path) -> Command {
        self.command_within(MOST_SECONDS, program)
    }

    pub(super) fn command_without_limit(&self, program: &Path) -> Command {
        let mut command = self.command_within("0", program);
        // PoCL leaves a graph in the current folder when it finds its own code broken.
        command.current_dir(self.scratch.path());
        command
    }

    fn command_within(&self, seconds: &str, program: &Path) -> Command {
        let (folder, scratch) = (self.driver.folder(), self.scratch.path());
        let mut command = Command::new("timeout");
        command.arg(seconds).env("OCL_ICD_VENDORS", self.driver.vendors());
        command.env_remove("OPENCL_LAYERS").envs(self.layer.iter().map(|layer| ("OPENCL_LAYERS", layer)));
        match self.driver {
            Driver::IntelCpu => command.env("LD_LIBRARY_PATH", folder.join("lib")),
            Driver::Pocl => command
                .env("POCL_CACHE_DIR", scratch.join("cache"))
                .env("POCL_PATH_LLVM_SPIRV", scratch.join(POCL_READER)),
            // Rusticl needs its own release's C library, and finds libclc by an absolute path. So the program gets
            // a mount namespace in which /usr is that release's.
            Driver::Rusticl => command
                .args(["unshare", "--map-root-user", "--mount"])
                .args(["sh", "-c", r#"mount --bind "$0" /usr && exec "$@""#])
                .arg(folder.join("usr"))
                // Without a cache, each start spends seconds on libclc.
                .env("MESA_SHADER_CACHE_DIR", folder.join("var/cache/mesa"))
                .env("RUSTICL_ENABLE", "llvmpipe")
                .env("RUSTICL_FEATURES", "fp64,fp16")
                .env("RUSTICL_DEBUG", "program")
                // Rusticl panics at what it refuses, and a backtrace would bury its reason.
                .env_remove("RUST_BACKTRACE")
                // This sets the size of a sub-group, which would otherwise depend on the processor.
                .env("LP_NATIVE_VECTOR_WIDTH", "256"),
        };
        command.arg(program);
        command
    }

    /// Fails if PoCL has read the module with anything but llspv.
    pub fn check_reader(&self) -> Result<()> {
        if self.driver == Driver::Pocl {
            let calls = fs::read_to_string(self.scratch.path().join("calls")).unwrap_or_default();
            ensure!(calls.split_whitespace().any(|word| word == "-r"), "PoCL did not call llspv -r");
        }
        Ok(())
    }
}
