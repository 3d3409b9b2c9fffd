//! Uses the OpenCL layer as applications do, on each driver that lacks device-side enqueue. What kernels alone can show is
//! in `tests/cases`.
//!
//! A scenario runs in a child process, which is this program with the layer and one driver.

#![allow(unsafe_code, reason = "OpenCL is a C API")]

mod application;
mod faults;
mod launches;
mod programs;

use std::path::Path;
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use libtest_mimic::Arguments;
use llspv_testing::device::{self, Driver};
use llspv_testing::tools;

use application::Application;

const LLSPV: &str = env!("CARGO_BIN_EXE_llspv");
const CHILD_FLAG: &str = "--scenario";

pub struct Scenario {
    name: &'static str,
    run: fn(&Application) -> Result<()>,
    /// What the process must print, to either stream.
    says: &'static str,
    drivers: &'static [Driver],
}

impl Scenario {
    const fn new(name: &'static str, run: fn(&Application) -> Result<()>) -> Self {
        Self { name, run, says: "", drivers: &[Driver::Pocl, Driver::Rusticl] }
    }
}

#[macro_export]
macro_rules! scenarios {
    ($($function:ident $({ $field:ident: $value:expr })?,)*) => {
        pub const SCENARIOS: &[$crate::Scenario] =
            &[$($crate::Scenario { $($field: $value,)? ..$crate::Scenario::new(stringify!($function), $function) }),*];
    };
}

fn main() -> Result<()> {
    let mut scenarios = [programs::SCENARIOS, launches::SCENARIOS, faults::SCENARIOS].into_iter().flatten();
    if let [_, flag, name, modules] = &env::args().collect::<Vec<_>>()[..]
        && flag == CHILD_FLAG
    {
        let scenario = scenarios.find(|it| it.name == name).context("no such scenario")?;
        return (scenario.run)(&Application::start(modules.into())?);
    }
    let on_each = |scenario: &'static Scenario| {
        scenario.drivers.iter().map(move |&driver| {
            let test = move || tools::in_scratch_folder(|scratch| run(scenario, driver, scratch));
            tools::trial(format!("{} on {}", scenario.name, driver.name()), ["clang-22", driver.name()], test)
        })
    };
    libtest_mimic::run(&Arguments::from_args(), scenarios.flat_map(on_each).collect()).exit()
}

fn run(scenario: &Scenario, driver: Driver, scratch: &Path) -> Result<()> {
    for source in fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/layer/kernels"))? {
        device::compile(&source?.path(), LLSPV, scratch)?;
    }
    let session = driver.through_layer().prepare(LLSPV.as_ref())?;
    let output =
        session.command(&env::current_exe()?).args([CHILD_FLAG, scenario.name]).arg(scratch).output()?;
    let said = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    ensure!(output.status.success(), "{}\n{said}", output.status);
    ensure!(said.contains(scenario.says), "it does not say `{}`:\n{said}", scenario.says);
    Ok(())
}
