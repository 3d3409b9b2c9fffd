//! Measures the OpenCL layer against each driver's own costs: `cargo bench --bench layer`.
//!
//! A child process has the layer and one driver. It reaches the driver alone through the table that each OpenCL object
//! starts with, so both sides of a ratio come from one process, in turns.

#![allow(unsafe_code, reason = "OpenCL is a C API")]

use std::path::Path;
use std::ptr::{null, null_mut};
use std::time::Instant;
use std::{env, fs, thread};

use anyhow::{Context, Result, ensure};
use llspv_testing::device::{self, Driver, Host};
use llspv_testing::tools;
use opencl_sys::cl_icd::cl_icd_dispatch;
use opencl3::command_queue::{CommandQueue, enqueue_nd_range_kernel};
use opencl3::error_codes::ClError;
use opencl3::kernel::Kernel;
use opencl3::memory::{Buffer, ClMem};
use opencl3::program::Program;
use opencl3::types::{cl_command_queue, cl_kernel};

const LLSPV: &str = env!("CARGO_BIN_EXE_llspv");
const ROUNDS: usize = 9;
const SOAK_LAUNCHES: u32 = 10_000;
const SOAK_THREADS: u32 = 4;

fn main() -> Result<()> {
    match &env::args().collect::<Vec<_>>()[1..] {
        [flag, modules] if flag == "--costs" => costs(modules.as_ref()),
        [flag, modules, launches] if flag == "--soak" => soak(modules.as_ref(), launches.parse()?),
        _ => tools::in_scratch_folder(on_each_driver),
    }
}

fn on_each_driver(scratch: &Path) -> Result<()> {
    for name in ["kernels.cl", "plain.cl"] {
        device::compile(
            &Path::new(env!("CARGO_MANIFEST_DIR")).join("benches/layer").join(name),
            LLSPV,
            scratch,
        )?;
    }
    for driver in [Driver::Pocl, Driver::Rusticl] {
        let (session, this) = (driver.through_layer().prepare(LLSPV.as_ref())?, env::current_exe()?);
        println!("{}", driver.name());
        print!("{}", tools::run(session.command(&this).arg("--costs").arg(scratch))?);
        print!(
            "{}",
            tools::run(session.command(&this).arg("--soak").arg(scratch).arg(SOAK_LAUNCHES.to_string()))?
        );
    }
    Ok(())
}

/// A kernel, and the buffer in which it counts.
struct Counter {
    kernel: Kernel,
    out: Buffer<u32>,
}

impl Counter {
    fn new(host: &Host, program: &Program, name: &str, count: u32) -> Result<Self> {
        let (kernel, out) = (Kernel::create(program, name)?, host.buffer(&[0])?);
        // SAFETY: each kernel takes a buffer and a number.
        unsafe { kernel.set_arg(0, &out.get()).and_then(|()| kernel.set_arg(1, &count)) }?;
        Ok(Self { kernel, out })
    }

    /// Launches it, and fails unless the count grows by `gain` for each launch.
    fn run(&self, host: &Host, queue: &CommandQueue, launches: u32, gain: u32) -> Result<()> {
        let before = host.read(&self.out, 1)?[0];
        for _ in 0..launches {
            // SAFETY: one work-item touches one word.
            let event = unsafe {
                enqueue_nd_range_kernel(queue.get(), self.kernel.get(), 1, null(), &1, &1, 0, null())
            };
            opencl3::event::Event::new(event.map_err(ClError)?);
        }
        queue.finish()?;
        ensure!(host.read(&self.out, 1)?[0] - before == launches * gain, "the count is wrong");
        Ok(())
    }
}

/// The driver's own functions.
fn driver_of(queue: cl_command_queue) -> &'static cl_icd_dispatch {
    // SAFETY: cl_khr_icd puts a pointer to the table at the start of each object.
    unsafe { *queue.cast() }
}

/// A kernel of the driver's own, which the layer has never seen.
fn bare_kernel(host: &Host, module: &[u8], out: &Buffer<u32>) -> Option<cl_kernel> {
    let (driver, il) = (driver_of(host.queue.get()), module.as_ptr().cast());
    // SAFETY: each pointer is to what its parameter takes.
    unsafe {
        let program = driver.clCreateProgramWithIL?(host.context.get(), il, module.len(), null_mut());
        driver.clBuildProgram?(program, 0, null(), null(), None, null_mut());
        let kernel = driver.clCreateKernel?(program, c"plain".as_ptr(), null_mut());
        let set = driver.clSetKernelArg?;
        let statuses = [
            set(kernel, 0, 8, std::ptr::from_ref(&out.get()).cast()),
            set(kernel, 1, 4, c"000".as_ptr().cast()),
        ];
        (statuses == [0; 2]).then_some(kernel)
    }
}

/// Microseconds for each of `count` things that `work` does.
fn each(count: u32, work: impl FnOnce() -> Result<()>) -> Result<f64> {
    let start = Instant::now();
    work().map(|()| start.elapsed().as_secs_f64() * 1e6 / f64::from(count))
}

/// Times the two in turns. Prints the median of each, and that of their ratios.
fn compare(
    what: &str,
    rounds: usize,
    goal: f64,
    ours: impl Fn() -> Result<f64>,
    base: impl Fn() -> Result<f64>,
) -> Result<()> {
    // The first round has the driver compile.
    let pairs = (0..=rounds).map(|_| Ok([ours()?, base()?])).collect::<Result<Vec<_>>>()?;
    let median = |value: fn(&[f64; 2]) -> f64| {
        let mut values = Vec::from_iter(pairs[1..].iter().map(value));
        *values.select_nth_unstable_by(rounds / 2, f64::total_cmp).1
    };
    let (ours, base, ratio) = (median(|it| it[0]), median(|it| it[1]), median(|it| it[0] / it[1]));
    println!("  {what}: {ours:.1} µs against {base:.1}, {ratio:.2} times; the goal is {goal} at most");
    Ok(())
}

fn costs(modules: &Path) -> Result<()> {
    let host = &Host::open()?;
    let _default = host.default_device_queue(host.device.queue_on_device_max_size()? as u32)?;
    let program = host.build(&fs::read(modules.join("kernels.spv"))?, "")?;
    let plain = Counter::new(host, &program, "plain", 0)?;
    let bare =
        bare_kernel(host, &fs::read(modules.join("plain.spv"))?, &plain.out).context("no bare kernel")?;

    let queue = host.queue.get();
    let driver = driver_of(queue).clEnqueueNDRangeKernel.context("no launch function")?;
    let loader = cl3::load_library().as_ref().ok().context("no ICD loader")?;
    // SAFETY: one work-item touches one word.
    let direct = || Some(unsafe { driver(queue, bare, 1, null(), &1, &1, 0, null(), null_mut()) });
    let layered =
        || loader.clEnqueueNDRangeKernel(queue, plain.kernel.get(), 1, null(), &1, &1, 0, null(), null_mut());
    let batch = |launch: &dyn Fn() -> Option<i32>, count| {
        ensure!((0..count).all(|_| launch() == Some(0)), "a launch failed");
        Ok(())
    };
    let batched =
        |launch, count| each(count, || batch(launch, count).and_then(|()| Ok(host.queue.finish()?)));
    let with_read = || batch(&direct, 1).and_then(|()| host.read(&plain.out, 1).map(drop));
    let children = |name, count| {
        let counter = Counter::new(host, &program, name, count)?;
        each(count, || counter.run(host, &host.queue, 1, count))
    };

    compare(
        "each of 10,000 children, to a batched launch",
        ROUNDS,
        3.0,
        || children("fan", 10_000),
        || batched(&direct, 10_000),
    )?;
    compare(
        "each of 1,000 generations, to a launch and a read",
        ROUNDS,
        2.0,
        || children("chain", 1000),
        || each(1000, || (0..1000).try_for_each(|_| with_read())),
    )?;
    compare(
        "each of 100,000 children, to each of 10,000",
        3,
        1.2,
        || children("fan", 100_000),
        || children("fan", 10_000),
    )?;
    compare(
        "a launch that enqueues nothing, to the driver's",
        301,
        1.05,
        || batched(&layered, 500),
        || batched(&direct, 500),
    )
}

fn resident_mebibytes() -> Result<f64> {
    let status = fs::read_to_string("/proc/self/status")?;
    let line = status.lines().find_map(|line| line.strip_prefix("VmRSS:")?.strip_suffix("kB"));
    Ok(line.context("no resident size")?.trim().parse::<f64>()? / 1024.0)
}

/// Prints the memory in use after each fifth of the launches.
fn soak(modules: &Path, launches: u32) -> Result<()> {
    const BATCH: u32 = 5;
    let host = &Host::open()?;
    let (_default, program) =
        (host.default_device_queue(0)?, host.build(&fs::read(modules.join("kernels.spv"))?, "")?);
    let batch = || {
        let queue = CommandQueue::create_default_with_properties(&host.context, 0, 0)?;
        Counter::new(host, &program, "mixed", 0)?.run(host, &queue, BATCH, 8)
    };
    let mut sizes = Vec::new();
    for _ in 0..5 {
        thread::scope(|scope| {
            let work = || (0..launches / 5 / SOAK_THREADS / BATCH).try_for_each(|_| batch());
            let threads = Vec::from_iter((0..SOAK_THREADS).map(|_| scope.spawn(work)));
            threads.into_iter().try_for_each(|thread| thread.join().expect("it does not panic"))
        })?;
        sizes.push(format!("{:.1}", resident_mebibytes()?));
    }
    println!(
        "  MiB after each fifth of {launches} launches from {SOAK_THREADS} threads: {}",
        sizes.join(", ")
    );
    Ok(())
}
