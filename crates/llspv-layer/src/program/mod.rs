//! The programs that the layer keeps: those made from SPIR-V, from its own binaries, or by linking them.
//!
//! A driver may refuse a module as soon as it sees it, and fitting needs the device and the specialisation constants. So the
//! application gets the handle of a blank program, and the driver gets another for each device that it is built for.

mod binary;
mod executable;
pub mod link;
mod options;
mod target;

use std::collections::BTreeMap;
use std::sync::Arc;

use llspv::emulation::record::Role;
use llspv::{SpecValue, ToSpirv};
use opencl_sys::*;
use parking_lot::Mutex;

use crate::device;
use crate::driver::{self, Answer, Context, Device, Object, Owned, Result};
use crate::registry::Registry;
pub use binary::is_ours as is_our_binary;
use binary::{Binary, Kind};
pub use executable::Executable;
use target::Target;

pub static PROGRAMS: Registry<driver::Program, Program> = Registry::new();

pub struct Program {
    targets: Mutex<Vec<Target>>,
    origin: Origin,
    /// Each of its kernels has a clone, since it may not be built again while there are any.
    kernels: Arc<()>,
    context: Context,
    /// Last, since the application's callbacks for its release hang on it.
    blank: Owned<driver::Program>,
}

enum Origin {
    Il { module: Vec<u8>, spec_values: Mutex<BTreeMap<u32, SpecValue>> },
    Binaries,
    Link,
}

fn devices_of(context: Context) -> Result<Vec<Device>> {
    Ok(context.info(CL_CONTEXT_DEVICES)?.list())
}

fn register(context: Context, origin: Origin, targets: Vec<Target>) -> Result<driver::Program> {
    let blank = context.blank_program()?;
    Ok(PROGRAMS
        .insert(*blank, Program { targets: targets.into(), origin, kernels: Arc::default(), context, blank }))
}

pub fn takes_il(context: Context, il: &[u8]) -> bool {
    const SPIRV_MAGIC: u32 = 0x0723_0203;
    (il.starts_with(&SPIRV_MAGIC.to_le_bytes()) || il.starts_with(&SPIRV_MAGIC.to_be_bytes()))
        && devices_of(context).is_ok_and(|devices| devices.into_iter().all(device::is_served))
}

pub fn of_il(context: Context, il: &[u8]) -> Result<driver::Program> {
    let targets = devices_of(context)?.into_iter().map(|device| Target::new(device, None)).collect();
    register(context, Origin::Il { module: il.to_vec(), spec_values: Mutex::default() }, targets)
}

/// What one device's binary loads as.
pub struct Loaded(Target);

pub fn load(context: Context, device: Device, bytes: &[u8]) -> Result<Loaded> {
    if !devices_of(context)?.contains(&device) {
        return Err(CL_INVALID_DEVICE);
    }
    let binary = Binary::decode(bytes).map_err(|reason| {
        crate::complain(format_args!("cannot load a program binary: {reason}"));
        CL_INVALID_BINARY
    })?;
    if binary.kind == Kind::Executable {
        // An application that keeps binaries expects to hear now that its driver has changed.
        context.program_of_binary(device, &binary.code)?;
    }
    Ok(Loaded(Target::new(device, Some(binary))))
}

pub fn of_binaries(context: Context, binaries: Vec<Loaded>) -> Result<driver::Program> {
    register(context, Origin::Binaries, binaries.into_iter().map(|loaded| loaded.0).collect())
}

fn specializing(values: &Mutex<BTreeMap<u32, SpecValue>>) -> ToSpirv {
    values.lock().values().copied().fold(ToSpirv::new().freeze_spec_constants(true), ToSpirv::specialize)
}

impl Program {
    pub fn handle(&self) -> driver::Program {
        *self.blank
    }

    pub fn specialize(&self, id: u32, value: &[u8]) -> Result<()> {
        let Origin::Il { module, spec_values } = &self.origin else { return Err(CL_INVALID_PROGRAM) };
        let constants = llspv::spec_constants(module).map_err(|_| CL_INVALID_PROGRAM)?;
        let constant = constants.iter().find(|constant| constant.id() == id).ok_or(CL_INVALID_SPEC_ID)?;
        let bits = match *value {
            _ if value.len() != constant.size() => return Err(CL_INVALID_VALUE),
            [byte] => byte.into(),
            [a, b] => u16::from_ne_bytes([a, b]).into(),
            [a, b, c, d] => u32::from_ne_bytes([a, b, c, d]).into(),
            _ => u64::from_ne_bytes(value.try_into().map_err(|_| CL_INVALID_VALUE)?),
        };
        spec_values.lock().insert(id, SpecValue::from_bits(id, value.len(), bits));
        Ok(())
    }

    /// Tries each of the devices, or all if none is given, and gives the first error.
    fn on_each(
        &self,
        devices: &[Device],
        options: &str,
        step: impl Fn(&mut Target) -> Result<()>,
    ) -> Result<()> {
        let mut targets = self.targets.lock();
        if Arc::strong_count(&self.kernels) > 1 {
            return Err(CL_INVALID_OPERATION);
        }
        if !devices.iter().all(|&device| targets.iter().any(|target| target.device == device)) {
            return Err(CL_INVALID_DEVICE);
        }
        let chosen =
            targets.iter_mut().filter(|target| devices.is_empty() || devices.contains(&target.device));
        Vec::from_iter(chosen.map(|target| target.attempt(options, &step))).into_iter().collect()
    }

    pub fn build(&self, devices: &[Device], options: &str) -> Result<()> {
        match &self.origin {
            Origin::Il { module, spec_values } => self.on_each(devices, options, |target| {
                target.binary = None;
                target.build_modules(self.context, &[module], specializing(spec_values), options.into())
            }),
            Origin::Binaries => self.on_each(devices, options, |target| {
                let binary = target.binary.clone().ok_or(CL_INVALID_BINARY)?;
                target.build_binary(self.context, &binary, &options.into())
            }),
            Origin::Link => Err(CL_INVALID_OPERATION),
        }
    }

    pub fn compile(&self, devices: &[Device], options: &str) -> Result<()> {
        let Origin::Il { module, spec_values } = &self.origin else { return Err(CL_INVALID_OPERATION) };
        let compile = |target: &mut Target| {
            target.join(Kind::Object, &[module], &specializing(spec_values), options.into())
        };
        self.on_each(devices, options, compile)
            .map_err(|status| failure_as(CL_COMPILE_PROGRAM_FAILURE, status))
    }

    /// There is at least one. The program cannot be built again while the second part is kept.
    pub fn executables(&self) -> Result<(Vec<Arc<Executable>>, Arc<()>)> {
        let targets = self.targets.lock();
        let executables: Vec<_> = targets.iter().filter_map(|target| target.executable.clone()).collect();
        if executables.is_empty() {
            Err(CL_INVALID_PROGRAM_EXECUTABLE)
        } else {
            Ok((executables, self.kernels.clone()))
        }
    }

    fn first_executable(&self) -> Result<Arc<Executable>> {
        self.targets
            .lock()
            .iter()
            .find_map(|target| target.executable.clone())
            .ok_or(CL_INVALID_PROGRAM_EXECUTABLE)
    }

    pub fn kernel_names(&self) -> Result<Vec<String>> {
        self.first_executable()?.kernel_names()
    }

    /// One for each device, which is empty if it has none.
    pub fn binaries(&self) -> Result<Vec<Vec<u8>>> {
        self.targets.lock().iter().map(Target::encoded).collect()
    }

    pub fn info(&self, name: cl_program_info) -> Result<Answer> {
        let has = |role| {
            let executable = self.first_executable()?;
            if executable.has(role) { Ok(Answer::of(CL_TRUE)) } else { executable.program.info(name) }
        };
        Ok(match name {
            CL_PROGRAM_REFERENCE_COUNT => Answer::of(PROGRAMS.references(self.handle())),
            CL_PROGRAM_CONTEXT => Answer::of(self.context),
            CL_PROGRAM_NUM_DEVICES => Answer::of(self.targets.lock().len() as u32),
            CL_PROGRAM_DEVICES => {
                Answer::of_list(&Vec::from_iter(self.targets.lock().iter().map(|it| it.device)))
            }
            CL_PROGRAM_SOURCE => Answer::of_text(""),
            CL_PROGRAM_IL => match &self.origin {
                Origin::Il { module, .. } => Answer::of_list(module),
                _ => Answer::default(),
            },
            CL_PROGRAM_BINARY_SIZES => {
                Answer::of_list(&Vec::from_iter(self.binaries()?.iter().map(Vec::len)))
            }
            CL_PROGRAM_NUM_KERNELS => Answer::of(self.kernel_names()?.len()),
            CL_PROGRAM_KERNEL_NAMES => Answer::of_text(&self.kernel_names()?.join(";")),
            CL_PROGRAM_SCOPE_GLOBAL_CTORS_PRESENT => has(Role::Initializer)?,
            CL_PROGRAM_SCOPE_GLOBAL_DTORS_PRESENT => has(Role::Finalizer)?,
            _ => {
                self.first_executable().map_or_else(|_| self.blank.info(name), |it| it.program.info(name))?
            }
        })
    }

    pub fn build_info(&self, device: Device, name: cl_program_build_info) -> Result<Answer> {
        self.targets.lock().iter().find(|target| target.device == device).ok_or(CL_INVALID_DEVICE)?.info(name)
    }
}

/// Compiling and linking have codes of their own for an error that the log explains.
fn failure_as(own: driver::Status, status: driver::Status) -> driver::Status {
    if matches!(status, CL_BUILD_PROGRAM_FAILURE | CL_COMPILE_PROGRAM_FAILURE) { own } else { status }
}
