//! Runs a kernel on Intel's CPU runtime, through the ICD loader.
//!
//! A kernel runs in a child process, where a crash harms no other test and `printf` can be captured. The
//! child is the test program itself, so a test program's `main` starts with [`serve_if_asked`].

#![allow(unsafe_code, reason = "OpenCL is a C API")]

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, ptr};

use anyhow::{Context as _, Result, anyhow};
use opencl3::command_queue::{
    CL_QUEUE_ON_DEVICE, CL_QUEUE_ON_DEVICE_DEFAULT, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, CommandQueue,
};
use opencl3::context::Context;
use opencl3::device::{CL_DEVICE_TYPE_ALL, Device, get_all_devices};
use opencl3::kernel::{ExecuteKernel, Kernel};
use opencl3::memory::{Buffer, CL_MEM_READ_WRITE};
use opencl3::program::Program;
use opencl3::types::CL_BLOCKING;

use crate::tools;

const CHILD_FLAG: &str = "--run-kernel";
const WORDS_LABEL: &str = "out: ";
const DEVICE_QUEUE_BYTES: u32 = 1 << 17;

/// What a kernel left behind.
pub struct Outcome {
    /// The output buffer.
    pub words: Vec<u32>,
    /// The lines that it printed.
    pub printed: Vec<String>,
}

fn vendors() -> PathBuf {
    tools::home().join("intel/etc/OpenCL/vendors")
}

pub fn is_installed() -> bool {
    vendors().is_dir()
}

/// Points a child process's ICD loader at the runtime.
pub fn select(command: &mut Command) -> &mut Command {
    command.env("OCL_ICD_VENDORS", vendors()).env("LD_LIBRARY_PATH", tools::home().join("intel/lib"))
}

/// Runs `kernel void test(global uint *in, global uint *out)` from a SPIR-V or bitcode file as one
/// work-item. Both buffers have `words` words: `in[i]` is `(i + 1) * 2654435761`, and `out` starts as zeros.
pub fn run(module: &Path, words: usize) -> Result<Outcome> {
    run_group(module, words, 1)
}

/// As [`run`], with one work-group of `items` work-items.
pub fn run_group(module: &Path, words: usize, items: usize) -> Result<Outcome> {
    let mut child = Command::new(env::current_exe()?);
    let output =
        tools::run(select(child.arg(CHILD_FLAG).arg(module).args([words, items].map(|n| n.to_string()))))?;
    let mut printed: Vec<String> = output.lines().map(str::to_owned).collect();
    // The C library may hold back what the kernel printed until the process exits.
    let at = printed.iter().position(|line| line.starts_with(WORDS_LABEL));
    let line = printed.remove(at.context("the kernel's process printed no result")?);
    Ok(Outcome {
        words: line[WORDS_LABEL.len()..].split(' ').map(str::parse).collect::<Result<_, _>>()?,
        printed,
    })
}

/// If this process is the child that [`run`] starts, runs the kernel and exits.
pub fn serve_if_asked() {
    let arguments: Vec<String> = env::args().collect();
    let [_, flag, module, words, items] = &arguments[..] else { return };
    if flag == CHILD_FLAG {
        let run = || run_here(Path::new(module), words.parse()?, items.parse()?);
        match run() {
            Ok(words) => {
                println!("{WORDS_LABEL}{}", words.iter().map(u32::to_string).collect::<Vec<_>>().join(" "))
            }
            Err(error) => {
                eprintln!("{error:#}");
                std::process::exit(1);
            }
        }
        std::process::exit(0);
    }
}

fn build(context: &Context, module: &Path) -> Result<Program> {
    let bytes = fs::read(module)?;
    if bytes.starts_with(b"BC") {
        Program::create_and_build_from_binary(context, &[&bytes], "-cl-std=CL2.0 -x spir")
    } else {
        Program::create_and_build_from_il(context, &bytes, "-cl-std=CL2.0")
    }
    .map_err(|log| anyhow!("the runtime cannot build the module: {log}"))
}

fn run_here(module: &Path, words: usize, items: usize) -> Result<Vec<u32>> {
    let device =
        Device::new(*get_all_devices(CL_DEVICE_TYPE_ALL)?.first().context("there is no OpenCL device")?);
    let context = Context::from_device(&device)?;
    let queue = CommandQueue::create_default_with_properties(&context, 0, 0)?;
    let on_device = CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_ON_DEVICE | CL_QUEUE_ON_DEVICE_DEFAULT;
    let _device_queue =
        CommandQueue::create_default_with_properties(&context, on_device, DEVICE_QUEUE_BYTES)?;
    let kernel = Kernel::create(&build(&context, module)?, "test")?;
    let buffer = |contents: &[u32]| -> Result<Buffer<u32>> {
        // SAFETY: the buffer has no host memory, and the write blocks until the slice is copied.
        unsafe {
            let mut buffer = Buffer::create(&context, CL_MEM_READ_WRITE, words, ptr::null_mut())?;
            queue.enqueue_write_buffer(&mut buffer, CL_BLOCKING, 0, contents, &[])?;
            Ok(buffer)
        }
    };
    let mut result = vec![0; words];
    let input = buffer(&(1..=words as u32).map(|i| i.wrapping_mul(2_654_435_761)).collect::<Vec<_>>())?;
    let output = buffer(&result)?;
    // SAFETY: the kernel takes two buffers, and the read blocks until `result` is filled.
    unsafe {
        ExecuteKernel::new(&kernel)
            .set_arg(&input)
            .set_arg(&output)
            .set_global_work_size(items)
            .set_local_work_size(items)
            .enqueue_nd_range(&queue)?;
        queue.finish()?;
        queue.enqueue_read_buffer(&output, CL_BLOCKING, 0, &mut result, &[])?;
    }
    Ok(result)
}
