//! `clLinkProgram`, where the layer keeps one of the inputs or more.

use std::sync::Arc;

use llspv::ToSpirv;
use opencl_sys::*;

use super::binary::{Binary, Kind};
use super::options::Options;
use super::target::Target;
use super::{Origin, PROGRAMS, Program, devices_of, failure_as, register};
use crate::driver::{self, Context, Device, Owned, Result};

pub enum Linked {
    /// A link that fails gives a program too, for its log.
    Here(driver::Program, Result<()>),
    /// Some inputs are the driver's, so it must link these in place of the others.
    ByDriver(Vec<Owned<driver::Program>>),
}

fn object(program: &Program, device: Device) -> Option<Arc<Binary>> {
    let targets = program.targets.lock();
    let target = targets.iter().find(|target| target.device == device && target.executable.is_none())?;
    target.binary.clone().filter(|binary| binary.kind != Kind::Executable)
}

pub fn link(
    context: Context,
    devices: &[Device],
    options: &str,
    inputs: &[driver::Program],
) -> Result<Linked> {
    let all = devices_of(context)?;
    if !devices.iter().all(|device| all.contains(device)) {
        return Err(CL_INVALID_DEVICE);
    }
    let ours: Vec<Arc<Program>> = inputs.iter().filter_map(|&input| PROGRAMS.get(input)).collect();
    let is_mixed = ours.len() < inputs.len();
    let (mut targets, mut for_driver, mut outcome) = (Vec::new(), Vec::new(), Ok(()));
    for &device in if devices.is_empty() { &all } else { devices } {
        let objects: Vec<Arc<Binary>> = ours.iter().filter_map(|program| object(program, device)).collect();
        let mut target = Target::new(device, None);
        outcome = outcome.and(match objects.len() {
            0 => Ok(()),
            count if count < ours.len() => return Err(CL_INVALID_OPERATION),
            _ if is_mixed => target.attempt(options, |target| {
                objects.iter().try_for_each(|it| target.for_driver(context, it).map(|it| for_driver.push(it)))
            }),
            _ => target.attempt(options, |target| link_objects(target, context, &objects, &options.into())),
        });
        targets.push(target);
    }
    match outcome {
        Ok(()) if targets.iter().all(|target| !target.was_attempted()) => Err(CL_INVALID_OPERATION),
        // The driver wants every input compiled for every device, and each of these is fitted to one.
        Ok(()) if is_mixed && for_driver.len() > ours.len() => {
            crate::complain("SPIR-V can be linked with programs from source for only one device at a time");
            Err(CL_INVALID_OPERATION)
        }
        Ok(()) if is_mixed => Ok(Linked::ByDriver(for_driver)),
        _ => Ok(Linked::Here(
            register(context, Origin::Link, targets)?,
            outcome.map_err(|status| failure_as(CL_LINK_PROGRAM_FAILURE, status)),
        )),
    }
}

fn link_objects(
    target: &mut Target,
    context: Context,
    objects: &[Arc<Binary>],
    options: &Options,
) -> Result<()> {
    let modules: Vec<&[u8]> = objects.iter().map(|object| &object.code[..]).collect();
    let joint = options.for_linked(&Vec::from_iter(objects.iter().map(|object| &object.options)));
    if options.has("-create-library") {
        target.join(Kind::Library, &modules, &ToSpirv::new(), joint)
    } else {
        target.build_modules(context, &modules, ToSpirv::new(), joint)
    }
}
