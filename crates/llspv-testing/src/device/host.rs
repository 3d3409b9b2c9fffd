//! The OpenCL host program, which runs in the child process.

#![allow(unsafe_code, reason = "OpenCL is a C API")]

use std::path::PathBuf;
use std::{fs, ptr};

use anyhow::{Context as _, Result};
use opencl3::command_queue::{
    CL_QUEUE_ON_DEVICE, CL_QUEUE_ON_DEVICE_DEFAULT, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, CommandQueue,
};
use opencl3::context::Context;
use opencl3::device::{CL_DEVICE_TYPE_ALL, Device, get_all_devices};
use opencl3::error_codes::ClError;
use opencl3::kernel::{ExecuteKernel, Kernel, create_kernel};
use opencl3::memory::{
    Buffer, CL_MEM_COPY_HOST_PTR, CL_MEM_OBJECT_IMAGE2D, CL_MEM_READ_WRITE, CL_RGBA, CL_UNSIGNED_INT8, Image,
};
use opencl3::program::{Program, link_program};
use opencl3::types::{CL_BLOCKING, cl_image_desc, cl_image_format, cl_mem_flags};

use super::Launch;

const DEVICE_QUEUE_BYTES: u32 = 1 << 17;
const IMAGE_SIDE: usize = 8;
const COPIED: cl_mem_flags = CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR;

/// The first OpenCL device, with an in-order queue.
pub struct Host {
    pub device: Device,
    pub context: Context,
    pub queue: CommandQueue,
}

impl Host {
    pub fn open() -> Result<Self> {
        let device =
            Device::new(*get_all_devices(CL_DEVICE_TYPE_ALL)?.first().context("there is no OpenCL device")?);
        let context = Context::from_device(&device)?;
        Ok(Self { device, queue: CommandQueue::create_default_with_properties(&context, 0, 0)?, context })
    }

    pub fn default_device_queue(&self, size: u32) -> Result<CommandQueue> {
        let properties =
            CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_ON_DEVICE | CL_QUEUE_ON_DEVICE_DEFAULT;
        Ok(CommandQueue::create_default_with_properties(&self.context, properties, size)?)
    }

    /// Takes SPIR-V or bitcode.
    pub fn build(&self, module: &[u8], options: &str) -> Result<Program> {
        let context = &self.context;
        let (mut program, options) = if module.starts_with(b"BC") {
            // SAFETY: the devices are the context's own.
            (
                unsafe { Program::create_from_binary(context, context.devices(), &[module]) }?,
                format!("{options} -x spir"),
            )
        } else {
            (Program::create_from_il(context, module)?, options.to_owned())
        };
        let built = program.build(context.devices(), &options);
        built.with_context(|| format!("the driver cannot build the module: {}", log(context, &program)))?;
        Ok(program)
    }

    pub fn buffer(&self, words: &[u32]) -> Result<Buffer<u32>> {
        // SAFETY: the call only reads the slice.
        Ok(unsafe { Buffer::create(&self.context, COPIED, words.len(), words.as_ptr().cast_mut().cast()) }?)
    }

    /// The start of a buffer, after all that is in the queue.
    pub fn read(&self, buffer: &Buffer<u32>, count: usize) -> Result<Vec<u32>> {
        let mut words = vec![0; count];
        // SAFETY: the read blocks until they are filled.
        unsafe { self.queue.enqueue_read_buffer(buffer, CL_BLOCKING, 0, &mut words, &[]) }?;
        Ok(words)
    }
}

/// Gives back the output buffer.
pub fn run(host: &Host, launch: &Launch) -> Result<Vec<u32>> {
    let can_enqueue = host.device.max_on_device_queues()? > 0;
    let _device_queue = can_enqueue.then(|| host.default_device_queue(DEVICE_QUEUE_BYTES)).transpose()?;
    let options = if can_enqueue { "-cl-std=CL2.0" } else { "-cl-std=CL3.0" };
    let kernel = match &launch.modules[..] {
        [module] => Kernel::create(&host.build(&fs::read(module)?, options)?, "test")?,
        modules => link(&host.context, modules, options)?,
    };

    let (input, output) = (host.buffer(&input_words(launch.words))?, host.buffer(&vec![0; launch.words])?);
    let image = (kernel.num_args()? == 3).then(|| image(&host.context)).transpose()?;
    // SAFETY: the kernel takes these objects.
    unsafe {
        let mut call = ExecuteKernel::new(&kernel);
        call.set_arg(&input).set_arg(&output);
        if let Some(image) = &image {
            call.set_arg(image);
        }
        call.set_global_work_sizes(&launch.work_items).set_local_work_sizes(&launch.work_items);
        call.enqueue_nd_range(&host.queue)?.wait()?;
    }
    host.read(&output, launch.words)
}

fn link(context: &Context, modules: &[PathBuf], options: &str) -> Result<Kernel> {
    let mut parts = Vec::new();
    for module in modules {
        let mut part = Program::create_from_il(context, &fs::read(module)?)?;
        let compiled = part.compile(context.devices(), options, &[], &[]);
        compiled.with_context(|| format!("the driver cannot compile {module:?}: {}", log(context, &part)))?;
        parts.push(part);
    }
    let handles: Vec<_> = parts.iter().map(Program::get).collect();
    // SAFETY: the context and the parts outlive the call, which has no callback and so blocks.
    // `Program::link` would pass a program where the context belongs.
    let linked =
        unsafe { link_program(context.get(), context.devices(), c"", &handles, None, ptr::null_mut()) };
    let linked = linked.map_err(ClError).context("the driver cannot link the modules")?;
    Ok(Kernel::new(create_kernel(linked, c"test").map_err(ClError)?))
}

fn log(context: &Context, program: &Program) -> String {
    program.get_build_log(context.default_device()).unwrap_or_default()
}

fn input_words(count: usize) -> Vec<u32> {
    (1..=count as u32).map(|i| i.wrapping_mul(2_654_435_761)).collect()
}

fn image(context: &Context) -> Result<Image> {
    let format = cl_image_format { image_channel_order: CL_RGBA, image_channel_data_type: CL_UNSIGNED_INT8 };
    let shape = cl_image_desc {
        image_type: CL_MEM_OBJECT_IMAGE2D,
        image_width: IMAGE_SIDE,
        image_height: IMAGE_SIDE,
        image_depth: 0,
        image_array_size: 0,
        image_row_pitch: 0,
        image_slice_pitch: 0,
        num_mip_levels: 0,
        num_samples: 0,
        buffer: ptr::null_mut(),
    };
    let mut pixels = input_words(IMAGE_SIDE * IMAGE_SIDE);
    // SAFETY: the call copies a word for each pixel.
    Ok(unsafe { Image::create(context, COPIED, &format, &shape, pixels.as_mut_ptr().cast()) }?)
}
