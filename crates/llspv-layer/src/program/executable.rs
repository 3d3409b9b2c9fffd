//! A program that the driver has built for one device, with what its added kernels need.

use std::collections::VecDeque;
use std::sync::{Arc, OnceLock};

use llspv::emulation::layout::Facts;
use llspv::emulation::record::{self, Parameter, Record, Role};
use opencl_sys::*;
use parking_lot::Mutex;

use super::binary::{Binary, Kind};
use super::options::Options;
use crate::device;
use crate::driver::{self, Context, Device, Event, Memory, Object, Owned, Result};
use crate::launch::{self, Lanes, Root};
use crate::schedule::{Block, Children, Failure};

pub struct Executable {
    pub program: Owned<driver::Program>,
    pub context: Context,
    pub device: Device,
    pub options: Options,
    pub record: Record,
    pub children: Children,
    pub lanes: Lanes,
    variables: Option<Owned<Memory>>,
    /// Whether finalisers are to run when it is dropped.
    needs_finalizing: bool,
    /// If so, the launches that went straight to the driver and may not have ended.
    launches: Mutex<VecDeque<Owned<Event>>>,
    /// A driver's may change between the query for its size and that for its bytes.
    binary: OnceLock<Result<Vec<u8>>>,
}

impl Executable {
    pub fn new(
        program: Owned<driver::Program>,
        device: Device,
        options: Options,
        record: Record,
    ) -> Result<Self> {
        let context = program.get(CL_PROGRAM_CONTEXT)?;
        let blocks = record.kernels.iter().take_while(|kernel| kernel.role == Role::Child);
        let children = Children {
            blocks: blocks.map(|kernel| block(*program, device, kernel)).collect::<Result<_>>()?,
            delivery: record.kernels.iter().position(|kernel| kernel.role == Role::Delivery),
        };
        let size = record.variable_bytes as usize;
        let variables = (size > 0).then(|| variable_buffer(context, device, size)).transpose()?;
        let (lanes, launches, binary) = Default::default();
        Ok(Self {
            program,
            context,
            device,
            options,
            record,
            children,
            lanes,
            variables,
            needs_finalizing: false,
            launches,
            binary,
        })
    }

    /// Gives the variables their first values, and runs the constructors.
    pub fn initialize(&mut self) -> std::result::Result<(), Failure> {
        self.run_all(Role::Variables)?;
        self.run_all(Role::Initializer)?;
        self.needs_finalizing = self.has(Role::Finalizer);
        // Most programs that have only these will need none again.
        self.lanes = Lanes::default();
        Ok(())
    }

    fn run_all(&self, role: Role) -> std::result::Result<(), Failure> {
        let mut kernels = self.record.kernels.iter().filter(|kernel| kernel.role == role);
        kernels
            .try_for_each(|kernel| Root::of_program(self, kernel).map_err(Failure::Driver)?.run(self, || ()))
    }

    pub fn has(&self, role: Role) -> bool {
        self.record.kernels.iter().any(|kernel| kernel.role == role)
    }

    pub fn needs_finalizing(&self) -> bool {
        self.needs_finalizing
    }

    pub fn finalize_after(&self, launch: Owned<Event>) {
        let mut launches = self.launches.lock();
        while launches.pop_front_if(|oldest| !is_running(oldest)).is_some() {}
        launches.push_back(launch);
    }

    /// For when its program has no more use for it. If nothing is running, the finalisers run now.
    pub fn retire(self: Arc<Self>) {
        let launches = std::mem::take(&mut *self.launches.lock());
        for launch in launches.iter().filter(|launch| is_running(launch)) {
            if let Err(status) = launch::keep_until(**launch, self.clone()) {
                crate::complain(format_args!(
                    "a program's destructors cannot wait for its kernels: error {status}"
                ));
            }
        }
    }

    /// The record's entry for a kernel. One that has none is as the application wrote it.
    pub fn entry(&self, name: &str) -> Option<&record::Kernel> {
        self.record.kernels.iter().find(|kernel| kernel.name == name)
    }

    /// The kernels that the application may see.
    pub fn kernel_names(&self) -> Result<Vec<String>> {
        let added = self.record.kernels.iter().filter(|kernel| kernel.role != Role::Application);
        let added: rustc_hash::FxHashSet<&str> = added.map(|kernel| &*kernel.name).collect();
        let names = self.program.info(CL_PROGRAM_KERNEL_NAMES)?.text();
        Ok(names
            .split(';')
            .filter(|name| !name.is_empty() && !added.contains(name))
            .map(str::to_owned)
            .collect())
    }

    /// A new kernel, whose hidden parameters are set for a launch that enqueues nothing and is not in pieces.
    pub fn kernel(&self, entry: &record::Kernel) -> Result<Owned<driver::Kernel>> {
        let kernel = self.program.kernel(&entry.name)?;
        for (index, parameter) in entry.parameters.iter().enumerate() {
            match parameter {
                Parameter::Resident | Parameter::Queue => kernel.set(index, Memory::default())?,
                Parameter::Command | Parameter::WholeRange => kernel.set(index, 0_u32)?,
                Parameter::Variables => {
                    kernel.set(index, self.variables.as_deref().copied().unwrap_or_default())?
                }
                _ => {}
            }
        }
        Ok(kernel)
    }

    pub fn binary(&self) -> Result<Vec<u8>> {
        let encode = || {
            let (options, record) = (self.options.clone(), self.record.clone());
            Ok(Binary { kind: Kind::Executable, options, record, code: self.program.binary(self.device)? }
                .encode())
        };
        self.binary.get_or_init(encode).clone()
    }
}

impl Drop for Executable {
    fn drop(&mut self) {
        if self.needs_finalizing
            && let Err(failure) = self.run_all(Role::Finalizer)
        {
            crate::complain(format_args!("a program's destructors failed: {failure}"));
        }
    }
}

fn is_running(launch: &Event) -> bool {
    launch.status().is_ok_and(|status| status > CL_COMPLETE)
}

fn block(program: driver::Program, device: Device, entry: &record::Kernel) -> Result<Block> {
    let kernel = program.kernel(&entry.name)?;
    let most: usize = kernel.group_info(device, CL_KERNEL_WORK_GROUP_SIZE)?;
    let multiple: usize = kernel.group_info(device, CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE)?;
    // A device without sub-groups refuses these queries.
    let sub_group_size = kernel.sub_group_info(device, CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE, most);
    let max_sub_groups = kernel.sub_group_info(device, CL_KERNEL_MAX_NUM_SUB_GROUPS, most);
    let facts = Facts {
        work_group_size: most as u32,
        preferred_multiple: multiple as u32,
        sub_group_size: sub_group_size.ok().filter(|&size| size < most).unwrap_or(0) as u32,
        max_sub_groups: max_sub_groups.unwrap_or(1) as u32,
    };
    Ok(Block {
        facts,
        local_parameters: entry.parameters.iter().filter(|&&it| it == Parameter::Local).count(),
    })
}

/// Variables may hold each other's addresses, so the buffer is kept in place where the driver can do that.
fn variable_buffer(context: Context, device: Device, size: usize) -> Result<Owned<Memory>> {
    let can_pin = super::devices_of(context)?
        .into_iter()
        .all(|it| device::has_extension(it, "cl_ext_buffer_device_address"));
    let buffer = if can_pin { context.pinned_buffer(size) } else { context.buffer(size) }?;
    let queue = context.queue(device, 0)?;
    queue.zero(*buffer, size, &[])?;
    queue.finish().map(|()| buffer)
}
