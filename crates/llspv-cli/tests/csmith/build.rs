//! One program, compiled as its plan says, and the checksum that it must give.

use std::fs;

use anyhow::{Result, bail};

use crate::folder::Folder;
use crate::host::{Ending, Host};
use crate::plan::Plan;
use crate::source;
use crate::tally::Tally;

/// A shorter program does little but return.
const LEAST_BYTES: usize = 3000;
/// About every other program is kept.
const MOST_PROGRAMS: usize = 50;

pub struct Build<'a> {
    pub plan: &'a Plan,
    pub folder: &'a Folder<'a>,
    pub host: &'a Host,
    pub checksum: u64,
}

/// What became of a program that Csmith wrote.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fate {
    Built,
    Trivial,
    Endless,
    Undefined,
    /// It compares the address of a global with that of a function's variable, which only C allows.
    NotOpenCl,
    ClangCrashes,
}

impl<'a> Build<'a> {
    /// The file that the plan's clang writes.
    pub const BITCODE: &'static str = "program.bc";

    /// Takes the first of the plan's programs that is not discarded.
    pub fn new(plan: &'a Plan, folder: &'a Folder, host: &'a Host, tally: &Tally) -> Result<Self> {
        fs::write(folder.file("runtime.h"), include_str!("runtime.h"))?;
        let mut build = Self { plan, folder, host, checksum: 0 };
        for options in plan.csmith_options().take(MOST_PROGRAMS) {
            let fate = build.try_program(&options)?;
            tally.count_program(fate);
            if fate == Fate::Built {
                return Ok(build);
            }
        }
        bail!("{MOST_PROGRAMS} programs in a row were discarded")
    }

    fn try_program(&mut self, options: &str) -> Result<Fate> {
        let program =
            self.folder.run(&format!("csmith --concise --no-argc --no-hash-value-printf {options}"))?;
        if program.len() < LEAST_BYTES {
            return Ok(Fate::Trivial);
        }
        fs::write(self.folder.file("program.c"), source::kernel(&program, self.plan)?)?;
        self.checksum = match self.host.run_source(self.folder, "program.c")? {
            Ending::Checksum(checksum) => checksum,
            Ending::OutOfTime => return Ok(Fate::Endless),
            Ending::Crash(_) => return Ok(Fate::Undefined),
        };
        match self.compile(self.plan.release, Self::BITCODE) {
            Err(error) if error.to_string().contains("PLEASE submit a bug report") => Ok(Fate::ClangCrashes),
            Err(error) if error.to_string().contains("non-overlapping address spaces") => Ok(Fate::NotOpenCl),
            compiled => compiled.map(|()| Fate::Built),
        }
    }

    pub fn compile(&self, release: u32, output: &str) -> Result<()> {
        // Started through a loader, clang cannot otherwise find its own headers.
        let line = format!(
            "clang-{release} -no-canonical-prefixes -fno-crash-diagnostics --target=spir64 -ffreestanding \
             -idirafter /usr/include -w -Wno-incompatible-pointer-types {} -c -emit-llvm program.c -o {output}",
            self.plan.clang_options()
        );
        self.folder.run(&line).map(drop)
    }
}
