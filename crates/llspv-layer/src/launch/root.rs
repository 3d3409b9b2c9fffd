//! Runs a kernel that the host launched, and the waves of its descendants, on the driver.

use std::collections::BTreeMap;
use std::ops::Range;

use llspv::emulation::record::{self, Parameter};
use opencl_sys::*;
use rustc_hash::FxHashMap;

use crate::device_queue;
use crate::driver::{Event, Kernel, Memory, Object, Owned, Queue, Result, Sampler};
use crate::kernel::{Argument, Instance};
use crate::program::Executable;
use crate::range::NdRange;
use crate::schedule::{self, Failure, Runner, Settings, Span, Step, Wave};

/// A launch with all that it needs, so that the application may change or release anything.
pub struct Root {
    kernel: Owned<Kernel>,
    entry: record::Kernel,
    range: NdRange,
    settings: Settings,
    /// Its buffer arguments, which each child gets too.
    residents: Vec<Argument>,
    exec_info: BTreeMap<cl_kernel_exec_info, Vec<u8>>,
    retained: (Vec<Owned<Memory>>, Vec<Owned<Sampler>>),
}

impl Root {
    fn new(executable: &Executable, kernel: Owned<Kernel>, entry: &record::Kernel, range: NdRange) -> Self {
        let default = device_queue::default_capacity(executable.context, executable.device);
        let explains_failures = executable.options.has("-g");
        let settings = Settings { room: default.room, default_queue: default.number, explains_failures };
        let (residents, exec_info, retained) = Default::default();
        Self { kernel, entry: entry.clone(), range, settings, residents, exec_info, retained }
    }

    /// A constructor or the like.
    pub fn of_program(executable: &Executable, entry: &record::Kernel) -> Result<Self> {
        Ok(Self::new(executable, executable.kernel(entry)?, entry, NdRange::SINGLE))
    }

    pub fn of_application(instance: &Instance, range: NdRange) -> Result<Self> {
        let (entry, arguments) =
            (instance.entry.as_ref().ok_or(CL_INVALID_KERNEL)?, instance.arguments.lock());
        let mut root = Self::new(&instance.executable, instance.handle.duplicate()?, entry, range);
        root.exec_info = arguments.exec_info.clone();
        for (&parameter, argument) in entry.parameters.iter().zip(&arguments.values) {
            let argument = argument.ok_or(CL_INVALID_KERNEL_ARGS)?;
            match argument {
                Argument::Memory(memory) if memory != Memory::default() => {
                    root.retained.0.push(memory.share()?)
                }
                Argument::Sampler(sampler) => root.retained.1.push(sampler.share()?),
                Argument::Queue(capacity) => root.settings.room = root.settings.room.max(capacity.room),
                _ => {}
            }
            root.residents.extend((parameter == Parameter::Buffer).then_some(argument));
        }
        Ok(root)
    }

    pub fn name(&self) -> &str {
        &self.entry.name
    }

    /// Blocks until all its descendants have ended. Calls `after_root` when it has ended itself.
    pub fn run(self, executable: &Executable, after_root: impl FnOnce()) -> std::result::Result<(), Failure> {
        let size = schedule::buffer_bytes(&executable.children, self.settings);
        let mut lane = executable.lanes.take(executable, size).map_err(Failure::Driver)?;
        let mut runner = OnDriver {
            root: &self,
            executable,
            queue: *lane.queue,
            buffer: *lane.buffer,
            local_memory: executable.device.get(CL_DEVICE_LOCAL_MEM_SIZE).map_err(Failure::Driver)?,
            children: FxHashMap::default(),
            after_root: Some(after_root),
        };
        runner.connect(*self.kernel, &self.entry).map_err(Failure::Driver)?;
        schedule::run(self.range, &executable.children, self.settings, &mut lane.handles, &mut runner)?;
        executable.lanes.give_back(lane);
        Ok(())
    }
}

struct OnDriver<'a, F> {
    root: &'a Root,
    executable: &'a Executable,
    queue: Queue,
    buffer: Memory,
    local_memory: u64,
    /// Those that have been launched, by their places in the record.
    children: FxHashMap<usize, Owned<Kernel>>,
    after_root: Option<F>,
}

impl<F> OnDriver<'_, F> {
    /// Sets the arguments that are the same in each of a kernel's launches under this root.
    fn connect(&self, kernel: Kernel, entry: &record::Kernel) -> Result<()> {
        let mut residents = self.root.residents.iter();
        for (index, parameter) in entry.parameters.iter().enumerate() {
            match parameter {
                Parameter::Queue => kernel.set(index, self.buffer)?,
                Parameter::Resident => match residents.next() {
                    Some(&Argument::Memory(memory)) => kernel.set(index, memory)?,
                    Some(&Argument::Shared(address)) => kernel.set_shared(index, address)?,
                    _ => {}
                },
                _ => {}
            }
        }
        self.root.exec_info.iter().try_for_each(|(&name, value)| kernel.set_exec_info(name, value))
    }

    fn child(&mut self, place: usize) -> Result<Kernel> {
        if let Some(kernel) = self.children.get(&place) {
            return Ok(**kernel);
        }
        let entry = &self.executable.record.kernels[place];
        let kernel = self.executable.kernel(entry)?;
        self.connect(*kernel, entry)?;
        Ok(**self.children.entry(place).or_insert(kernel))
    }

    /// Gives the event of each piece, if times are wanted.
    fn launch(&mut self, step: &Step) -> Result<Vec<Owned<Event>>> {
        let (kernel, entry) = match step.launch.child {
            Some(place) => (self.child(place)?, &self.executable.record.kernels[place]),
            None => (*self.root.kernel, &self.root.entry),
        };
        // PoCL would abort.
        if step.launch.local_sizes.iter().copied().fold(0, u64::saturating_add) > self.local_memory {
            return Err(CL_OUT_OF_RESOURCES);
        }
        for (index, &size) in step.launch.local_sizes.iter().enumerate() {
            kernel.set_local(index, size as usize)?;
        }
        for (index, parameter) in entry.parameters.iter().enumerate() {
            match parameter {
                Parameter::Command => kernel.set(index, step.command)?,
                Parameter::WholeRange => kernel.set(index, step.whole_range)?,
                _ => {}
            }
        }
        let mut pieces = step.launch.range.pieces();
        match self.executable.children.delivery {
            Some(_) => pieces.map(|piece| self.queue.launch_with_event(kernel, &piece)).collect(),
            None => pieces.try_for_each(|piece| self.queue.launch(kernel, &piece)).map(|()| Vec::new()),
        }
    }
}

fn span(pieces: &[Owned<Event>]) -> Result<Span> {
    let Some((first, last)) = pieces.first().zip(pieces.last()) else { return Ok(Span::default()) };
    Ok(first.time(CL_PROFILING_COMMAND_START)?..last.time(CL_PROFILING_COMMAND_END)?)
}

impl<F: FnOnce()> Runner for OnDriver<'_, F> {
    fn run(&mut self, wave: &Wave, wanted: Range<u32>) -> std::result::Result<schedule::Ran, Failure> {
        let (queue, buffer) = (self.queue, self.buffer);
        let ran = queue.after_writes(buffer, &wave.writes, || {
            let launches: Vec<_> = wave.steps.iter().map(|step| self.launch(step)).collect();
            Ok((launches, queue.read(buffer, wanted.start as usize, wanted.len())?))
        });
        let (launches, bytes) = ran.map_err(Failure::Driver)?;
        self.after_root.take().into_iter().for_each(|after_root| after_root());
        let outcome =
            |launch: Result<Vec<_>>| span(&launch.map_err(Failure::Launch)?).map_err(Failure::Driver);
        Ok(schedule::Ran { outcomes: launches.into_iter().map(outcome).collect(), bytes })
    }
}
