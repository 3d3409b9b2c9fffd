//! The kernels of the layer's programs, and what a launch must know of their arguments.

use std::collections::BTreeMap;
use std::sync::Arc;

use llspv::emulation::record::{self, Parameter, Role};
use opencl_sys::*;
use parking_lot::Mutex;

use crate::device_queue::{Capacity, QUEUES};
use crate::driver::{self, Answer, Device, Memory, Object, Owned, Queue, Result, Sampler};
use crate::program::{Executable, Program};
use crate::registry::{Held, Registry};

pub static KERNELS: Registry<driver::Kernel, Kernel> = Registry::new();

pub struct Kernel {
    /// One for each device that the program was built for. The application has the handle of the first.
    pub instances: Vec<Instance>,
    program: Held<driver::Program, Program>,
    forbids_rebuilding: Arc<()>,
}

pub struct Instance {
    pub handle: Owned<driver::Kernel>,
    /// `None` if the kernel is as the application wrote it.
    pub entry: Option<record::Kernel>,
    pub arguments: Mutex<Arguments>,
    pub executable: Arc<Executable>,
}

#[derive(Clone, Default)]
pub struct Arguments {
    /// For each parameter that the application sees, if the kernel has an entry.
    pub values: Vec<Option<Argument>>,
    pub exec_info: BTreeMap<cl_kernel_exec_info, Vec<u8>>,
}

/// As in OpenCL, an argument does not keep its object alive.
#[derive(Clone, Copy)]
pub enum Argument {
    /// The driver has all that matters.
    Plain,
    Memory(Memory),
    /// An address in shared virtual memory.
    Shared(usize),
    Sampler(Sampler),
    Queue(Capacity),
}

pub fn create(program: Held<driver::Program, Program>, name: &str) -> Result<Kernel> {
    let (executables, forbids_rebuilding) = program.executables()?;
    let instances = executables.into_iter().map(|it| Instance::new(it, name)).collect::<Result<_>>()?;
    Ok(Kernel { instances, program, forbids_rebuilding })
}

impl Kernel {
    pub fn register(self) -> driver::Kernel {
        KERNELS.insert(self.handle(), self)
    }

    fn handle(&self) -> driver::Kernel {
        *self.instances[0].handle
    }

    pub fn duplicate(&self) -> Result<Self> {
        let duplicate = |it: &Instance| {
            let (entry, arguments) = (it.entry.clone(), it.arguments.lock().clone().into());
            Ok(Instance {
                handle: it.handle.duplicate()?,
                entry,
                arguments,
                executable: it.executable.clone(),
            })
        };
        Ok(Self {
            instances: self.instances.iter().map(duplicate).collect::<Result<_>>()?,
            program: self.program.clone(),
            forbids_rebuilding: self.forbids_rebuilding.clone(),
        })
    }

    /// For a device that has none it is the first, of which the driver will give the right error.
    pub fn on(&self, device: Device) -> &Instance {
        self.instances.iter().find(|it| it.executable.device == device).unwrap_or(&self.instances[0])
    }

    pub fn on_queue(&self, queue: Queue) -> Result<&Instance> {
        match &self.instances[..] {
            [only] => Ok(only),
            _ => Ok(self.on(queue.get(CL_QUEUE_DEVICE)?)),
        }
    }

    /// Gives `None` where the driver's answer stands.
    pub fn info(&self, name: cl_kernel_info) -> Option<Answer> {
        match name {
            CL_KERNEL_NUM_ARGS => {
                self.instances[0].entry.as_ref().map(|it| Answer::of(visible_count(it) as u32))
            }
            CL_KERNEL_PROGRAM => Some(Answer::of(self.program.handle())),
            CL_KERNEL_REFERENCE_COUNT => Some(Answer::of(KERNELS.references(self.handle()))),
            _ => None,
        }
    }
}

fn visible_count(entry: &record::Kernel) -> usize {
    entry.parameters.iter().take_while(|parameter| !parameter.is_hidden()).count()
}

/// A handle that `clSetKernelArg` was given. No value at all is a null one.
fn handle_in<T: Object + Default>(value: Option<&[u8]>) -> Result<T> {
    value.map_or(Ok(T::default()), |bytes| {
        bytemuck::try_pod_read_unaligned(bytes).map_err(|_| CL_INVALID_ARG_SIZE)
    })
}

impl Instance {
    fn new(executable: Arc<Executable>, name: &str) -> Result<Self> {
        let entry = executable.entry(name).cloned();
        let handle = match &entry {
            None => executable.program.kernel(name)?,
            Some(entry) if entry.role == Role::Application => executable.kernel(entry)?,
            Some(_) => return Err(CL_INVALID_KERNEL_NAME),
        };
        let values = vec![None; entry.as_ref().map_or(0, visible_count)];
        Ok(Self { handle, entry, arguments: Arguments { values, ..Arguments::default() }.into(), executable })
    }

    /// Gives `None` if the kernel has no entry, and refuses the index of a hidden parameter.
    pub fn parameter(&self, index: usize) -> Result<Option<Parameter>> {
        let visible =
            |entry: &record::Kernel| entry.parameters.get(index).copied().filter(|it| !it.is_hidden());
        self.entry.as_ref().map(|entry| visible(entry).ok_or(CL_INVALID_ARG_INDEX)).transpose()
    }

    /// `forward` hands the application's call to the driver. `value` is asked for only where it is a handle.
    pub fn set<'a>(
        &self,
        index: usize,
        value: impl FnOnce() -> Option<&'a [u8]>,
        forward: impl FnOnce() -> Result<()>,
    ) -> Result<()> {
        let argument = match self.parameter(index)? {
            None => return forward(),
            Some(Parameter::DeviceQueue) => self.set_queue(index, handle_in(value())?)?,
            Some(Parameter::Buffer | Parameter::Memory) => {
                Argument::Memory(forward().and_then(|()| handle_in(value()))?)
            }
            Some(Parameter::Sampler) => Argument::Sampler(forward().and_then(|()| handle_in(value()))?),
            Some(_) => forward().map(|()| Argument::Plain)?,
        };
        self.arguments.lock().values[index] = Some(argument);
        Ok(())
    }

    fn set_queue(&self, index: usize, queue: Queue) -> Result<Argument> {
        let capacity = QUEUES.get(queue).ok_or(CL_INVALID_DEVICE_QUEUE)?.capacity();
        match self.executable.device.get::<u32>(CL_DEVICE_ADDRESS_BITS)? {
            32 => self.handle.set(index, capacity.number)?,
            _ => self.handle.set(index, u64::from(capacity.number))?,
        }
        Ok(Argument::Queue(capacity))
    }

    pub fn set_shared(&self, index: usize, address: usize) -> Result<()> {
        let is_tracked = self.parameter(index)?.is_some();
        self.handle.set_shared(index, address)?;
        if is_tracked {
            self.arguments.lock().values[index] = Some(Argument::Shared(address));
        }
        Ok(())
    }
}
