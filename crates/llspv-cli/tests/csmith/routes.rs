//! The ways from a build's bitcode to a checksum.

use std::fmt::{self, Display};
use std::str::FromStr;

use anyhow::{Context, Error, Result, ensure};
use fastrand::Rng;
use llspv_testing::device::{Driver, Place};
use llspv_testing::{tools, validator};

use crate::build::Build;
use crate::drivers::{self, Drivers};
use crate::plan::{Storage, pick};

/// It refuses most builds without these options.
const LLVM_SPIRV: &str = "llvm-spirv-22 --spirv-max-version=1.4 --spirv-allow-extra-diexpressions \
                          --spirv-ext=+SPV_INTEL_arbitrary_precision_integers,+SPV_INTEL_masked_gather_scatter";

#[derive(Clone, Copy, PartialEq)]
pub enum Route {
    /// Our SPIR-V, through `llspv -r` and `opt -O2`.
    Host,
    /// Another tool's SPIR-V, in the same way.
    HostFrom(Producer),
    Driver(Driver),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Producer {
    /// It optimises our module.
    SpirvOpt,
    Llc,
    LlvmSpirv,
}

pub enum Verdict {
    Agrees,
    /// A tool is missing.
    NotRun,
    /// The producer fails.
    NoInput,
    /// The producer's module gives no right checksum on Intel's runtime either, which reads it without llspv. Or
    /// both llspv and `spirv-val` refuse it.
    WrongInput,
    /// The module is right once a faulty optimisation of the driver is turned off.
    DriverFault,
    /// llspv gives an error, or an invalid module.
    Refused(Error),
    /// Another checksum, or none.
    Differs(Error),
}

impl Route {
    pub fn all() -> impl Iterator<Item = Self> {
        let producers = [Producer::SpirvOpt, Producer::Llc, Producer::LlvmSpirv].map(Self::HostFrom);
        [Self::Host].into_iter().chain(producers).chain(Driver::ALL.map(Self::Driver))
    }

    fn name(self) -> &'static str {
        match self {
            Self::Host => "host",
            Self::HostFrom(Producer::SpirvOpt) => "spirv-opt",
            Self::HostFrom(Producer::Llc) => "llc",
            Self::HostFrom(Producer::LlvmSpirv) => "llvm-spirv",
            Self::Driver(driver) => driver.name(),
        }
    }

    pub fn run(self, build: &Build, drivers: &Drivers) -> Verdict {
        let mut run = Run { build, drivers, name: self.name(), rng: build.plan.choices(self.name()) };
        let result = match self {
            Self::Host => run.on_host(),
            Self::HostFrom(producer) => run.on_host_from(producer),
            Self::Driver(driver) => run.on_driver(driver),
        };
        result.err().unwrap_or(Verdict::Agrees)
    }
}

/// One build on one route. Each step gives the verdict if the run ends there.
struct Run<'a> {
    build: &'a Build<'a>,
    drivers: &'a Drivers,
    /// That of the route, with which its files start.
    name: &'static str,
    rng: Rng,
}

impl Run<'_> {
    fn on_host(&mut self) -> Result<(), Verdict> {
        let options = self.build.plan.any_options(&mut self.rng);
        let module = self.translate(&options, Build::BITCODE, "spv")?;
        self.read_back(&module)
    }

    fn on_host_from(&mut self, producer: Producer) -> Result<(), Verdict> {
        let Self { build, name, .. } = *self;
        let (module, release) = (format!("{name}.spv"), build.plan.release);
        // Intel's runtime must be able to give a second opinion, so these use only what it takes.
        let line = match producer {
            Producer::SpirvOpt => {
                let ours = self.translate("--spirv-max-version=1.4", Build::BITCODE, "first.spv")?;
                format!("spirv-opt {} {ours}", pick(&mut self.rng, &["-O", "-Os"]))
            }
            Producer::Llc => {
                format!("llc-{release} -O0 -mtriple=spirv64v1.4 -filetype=obj {}", Build::BITCODE)
            }
            Producer::LlvmSpirv if release == 22 => format!("{LLVM_SPIRV} {}", Build::BITCODE),
            Producer::LlvmSpirv => {
                build.compile(22, "program-22.bc").map_err(|_| Verdict::NoInput)?;
                format!("{LLVM_SPIRV} program-22.bc")
            }
        };
        line.split(' ').next().and_then(tools::find).ok_or(Verdict::NotRun)?;
        needs(Driver::IntelCpu)?;
        build.folder.run(&format!("{line} -o {module}")).map_err(|_| Verdict::NoInput)?;
        let Err(verdict) = self.read_back(&module) else { return Ok(()) };
        // An error that names the fault is the right answer to an invalid module.
        let is_error =
            matches!(&verdict, Verdict::Refused(error) if error.to_string().contains("exit status: 1\n"));
        let is_rightly_refused = is_error && build.folder.run(&format!("spirv-val {module}")).is_err();
        if !is_rightly_refused && self.launch(&module, Driver::IntelCpu.into()).is_ok() {
            return Err(verdict);
        }
        if producer == Producer::SpirvOpt {
            // It is not to blame if what it was given is wrong.
            self.launch(&format!("{name}.first.spv"), Driver::IntelCpu.into())?;
        }
        Err(Verdict::WrongInput)
    }

    fn on_driver(&mut self, driver: Driver) -> Result<(), Verdict> {
        needs(driver)?;
        let plan = self.build.plan;
        // Rusticl has no variables that a kernel may write. The layer makes up for that, and fits the module itself.
        if driver == Driver::Rusticl && plan.storage == Storage::ProgramScope {
            let module = self.translate("", Build::BITCODE, "spv")?;
            return self.launch(&module, driver.through_layer());
        }
        let (is_refitted, options) = (self.rng.u8(..4) == 0, plan.options_for(driver, &mut self.rng));
        let input = if is_refitted && options.contains("--device") {
            self.translate("", Build::BITCODE, "first.spv")?
        } else {
            Build::BITCODE.to_owned()
        };
        let (folder, module) = (self.build.folder, self.translate(&options, &input, "spv")?);
        let result = self.launch(&module, driver.into());
        if result.is_err() && driver == Driver::Pocl {
            self.compare(drivers::run_on_pocl_without_its_barriers(&folder.file(&module), folder.llspv))?;
            return Err(Verdict::DriverFault);
        }
        result
    }

    /// Gives the name of the module.
    fn translate(&self, options: &str, input: &str, suffix: &str) -> Result<String, Verdict> {
        let (folder, module) = (self.build.folder, format!("{}.{suffix}", self.name));
        folder.run(&format!("llspv {options} {input} -o {module}")).map_err(Verdict::Refused)?;
        match validator::complaints(&folder.file(&module)).map_err(Verdict::Refused)?.first() {
            Some(complaint) => Err(Verdict::Refused(Error::msg(format!("{module} is invalid: {complaint}")))),
            None => Ok(module),
        }
    }

    fn read_back(&mut self, module: &str) -> Result<(), Verdict> {
        let (Build { folder, host, .. }, name) = (self.build, self.name);
        let release = pick(&mut self.rng, &[15, 17, 19, 22]);
        let back = format!("llspv -r --llvm-version={release} {module} -o {name}.bc");
        folder.run(&back).map_err(Verdict::Refused)?;
        let optimised = folder.run(&format!("opt-22 -O2 {name}.bc -o {name}.O2.bc"));
        self.compare(optimised.and_then(|_| host.run_bitcode(folder, &format!("{name}.O2.bc"))))
    }

    fn launch(&self, module: &str, place: Place) -> Result<(), Verdict> {
        let folder = self.build.folder;
        self.compare(self.drivers.run(&folder.file(module), place, folder.llspv))
    }

    fn compare(&self, found: Result<u64>) -> Result<(), Verdict> {
        let expected = self.build.checksum;
        let check = |found| {
            ensure!(found == expected, "the checksum is {found:#x}, not {expected:#x}");
            Ok(())
        };
        found.and_then(check).map_err(Verdict::Differs)
    }
}

fn needs(driver: Driver) -> Result<(), Verdict> {
    tools::reason_to_skip([driver.name()]).map_or(Ok(()), |_| Err(Verdict::NotRun))
}

impl FromStr for Route {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let names = || Self::all().map(Self::name).collect::<Vec<_>>();
        Self::all().find(|it| it.name() == name).with_context(|| format!("`{name}` is none of {:?}", names()))
    }
}

impl Display for Route {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(self.name())
    }
}

impl Verdict {
    pub const LABELS: [&str; 7] =
        ["agrees", "not run", "no input", "wrong input", "driver fault", "refused", "differs"];

    pub fn label(&self) -> &'static str {
        Self::LABELS[match self {
            Self::Agrees => 0,
            Self::NotRun => 1,
            Self::NoInput => 2,
            Self::WrongInput => 3,
            Self::DriverFault => 4,
            Self::Refused(_) => 5,
            Self::Differs(_) => 6,
        }]
    }

    pub fn failure(&self) -> Option<&Error> {
        match self {
            Self::Refused(error) | Self::Differs(error) => Some(error),
            _ => None,
        }
    }
}
