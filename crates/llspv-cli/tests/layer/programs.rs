//! Programs: queries, binaries, specialisation and linking.

use std::ffi::{CStr, c_void};
use std::ptr::null_mut;
use std::sync::mpsc::{self, RecvError, Sender};

use anyhow::Result;
use cl3::error_codes::*;
use cl3::kernel::{CL_KERNEL_PROGRAM, create_kernel, get_kernel_info};
use cl3::program::{
    CL_PROGRAM_BINARY_TYPE_LIBRARY, CL_PROGRAM_KERNEL_NAMES, get_program_info, link_program, release_program,
};
use llspv_testing::device::{Driver, Host};
use opencl3::error_codes::ClError;
use opencl3::kernel::{Kernel, create_program_kernels};
use opencl3::memory::ClMem;
use opencl3::program::Program;
use opencl3::types::{cl_context, cl_program};

use crate::application::{Application, QUEUE_BYTES, code, launch, set};
use crate::launches::Gate;

crate::scenarios! {
    queries_hide_what_was_added,
    a_kernel_keeps_its_program,
    a_binary_runs_with_fresh_variables,
    a_damaged_binary_is_refused { says: "cannot load a program binary: it is damaged" },
    each_build_takes_the_latest_specialisation,
    objects_and_libraries_link_after_being_stored,
    // PoCL crashes on such a link even without the layer.
    spirv_links_with_source { drivers: &[Driver::Rusticl] },
    a_translation_error_is_in_the_log,
    constructors_and_destructors_run { says: "stopped at 12" },
    destructors_wait_for_launches { says: "stopped at 11" },
}

fn queries_hide_what_was_added(app: &Application) -> Result<()> {
    let mut program = app.build(&app.module("family")?, "-cl-kernel-arg-info")?;
    let listed = String::from(get_program_info(program.get(), CL_PROGRAM_KERNEL_NAMES).map_err(ClError)?);
    let kernels = create_program_kernels(&program)?;
    let created = kernels.iter().map(Kernel::function_name).collect::<Result<Vec<_>, _>>()?;
    for mut names in [Vec::from_iter(listed.split(';')), Vec::from_iter(created.iter().map(String::as_str))] {
        names.sort();
        assert_eq!(names, ["add", "count", "groups", "on_queue"]);
    }
    assert_eq!((program.get_num_kernels()?, program.get_program_il()?.is_empty()), (4, false));
    assert_eq!(code(Kernel::create(&program, "__llspv_child_0")), CL_INVALID_KERNEL_NAME);

    let kernel = Kernel::create(&program, "on_queue")?;
    // Rusticl has no names for a program that came as SPIR-V.
    let type_name = kernel.get_arg_type_name(0).is_ok().then(|| "queue_t".to_owned());
    assert_eq!((kernel.num_args()?, kernel.get_arg_type_name(1).ok()), (2, type_name));
    assert_eq!([code(set(&kernel, 2, 0_u64)), code(kernel.get_arg_type_name(2))], [CL_INVALID_ARG_INDEX; 2]);
    assert_eq!(code(program.build(app.context.devices(), "")), CL_INVALID_OPERATION);
    Ok(())
}

fn a_kernel_keeps_its_program(app: &Application) -> Result<()> {
    let program = app.program("plain")?;
    let (kernel, handle) = (Kernel::create(&program, "put")?, program.get());
    drop(program);
    assert_eq!(
        isize::from(get_kernel_info(kernel.get(), CL_KERNEL_PROGRAM).map_err(ClError)?),
        handle as isize
    );
    assert_eq!(run(app, handle, c"put")?, 5);
    Ok(())
}

/// The first word that a kernel writes, for a program that `opencl3` cannot wrap.
fn run(app: &Application, program: cl_program, name: &CStr) -> Result<u32> {
    let (kernel, out) = (Kernel::new(create_kernel(program, name).map_err(ClError)?), app.buffer(&[0])?);
    let _default = app.default_device_queue(QUEUE_BYTES)?;
    set(&kernel, 0, out.get())?;
    launch(&app.queue, &kernel, &[])?;
    Ok(app.read(&out, 1)?[0])
}

fn load(app: &Application, binary: &[u8]) -> Result<Program, ClError> {
    // SAFETY: the devices are the context's own.
    unsafe { Program::create_from_binary(&app.context, app.context.devices(), &[binary]) }
}

fn reloaded(app: &Application, program: cl_program) -> Result<Program> {
    let binaries: Vec<Vec<u8>> =
        get_program_info(program, cl3::program::CL_PROGRAM_BINARIES).map_err(ClError)?.into();
    Ok(load(app, &binaries[0])?)
}

fn a_binary_runs_with_fresh_variables(app: &Application) -> Result<()> {
    let program = app.program("family")?;
    assert_eq!([app.result_of(&program, "count")?, app.result_of(&program, "count")?], [[1], [2]]);
    let mut copy = reloaded(app, program.get())?;
    copy.build(app.context.devices(), "")?;
    assert_eq!((app.result_of(&copy, "count")?, copy.get_num_kernels()?), ([1], 4));
    Ok(())
}

fn a_damaged_binary_is_refused(app: &Application) -> Result<()> {
    let binary = &app.program("family")?.get_binaries()?[0];
    assert_eq!(code(load(app, &binary[..binary.len() / 2])), CL_INVALID_BINARY);
    Ok(())
}

fn specialize<T>(program: &Program, id: u32, value: T) -> Result<(), ClError> {
    // SAFETY: the pointer is to a value of that size.
    unsafe { program.set_specialization_constant(id, size_of::<T>(), (&raw const value).cast()) }
}

fn each_build_takes_the_latest_specialisation(app: &Application) -> Result<()> {
    let mut program = app.program("plain")?;
    assert_eq!(app.result_of(&program, "put")?, [5]);
    assert_eq!(code(specialize(&program, 4, 9_u32)), CL_INVALID_SPEC_ID);
    assert_eq!(code(specialize(&program, 3, 9_u64)), CL_INVALID_VALUE);
    specialize(&program, 3, 9_u32)?;
    program.build(app.context.devices(), "")?;
    assert_eq!(app.result_of(&program, "put")?, [9]);
    Ok(())
}

fn compiled(app: &Application, mut program: Program) -> Result<Program> {
    program.compile(app.context.devices(), "", &[], &[])?;
    Ok(program)
}

fn object(app: &Application, name: &str) -> Result<Program> {
    compiled(app, Program::create_from_il(&app.context, &app.module(name)?)?)
}

fn link(app: &Application, options: &CStr, parts: &[&Program]) -> Result<cl_program, ClError> {
    let parts = Vec::from_iter(parts.iter().map(|part| part.get()));
    // SAFETY: the call has no callback, and so is over when it returns.
    unsafe { link_program(app.context.get(), app.context.devices(), options, &parts, None, null_mut()) }
        .map_err(ClError)
}

fn objects_and_libraries_link_after_being_stored(app: &Application) -> Result<()> {
    let caller = Program::create_from_il(&app.context, &app.module("caller")?)?;
    specialize(&caller, 3, 11_u32)?;
    let caller = reloaded(app, compiled(app, caller)?.get())?;
    let linked = link(app, c"-create-library", &[&object(app, "callee")?])?;
    let library = reloaded(app, linked)?;
    // SAFETY: it is not used again.
    unsafe { release_program(linked) }.map_err(ClError)?;
    assert_eq!(library.get_build_binary_type(app.device.id())?, CL_PROGRAM_BINARY_TYPE_LIBRARY);
    assert_eq!(run(app, link(app, c"", &[&caller, &library])?, c"call")?, 11);
    assert_eq!(code(link(app, c"", &[&caller])), CL_LINK_PROGRAM_FAILURE);
    Ok(())
}

fn spirv_links_with_source(app: &Application) -> Result<()> {
    let source = "void store(global uint *out, uint value) { out[0] = value + 1; }";
    let callee = compiled(app, Program::create_from_source(&app.context, source)?)?;
    assert_eq!(run(app, link(app, c"", &[&object(app, "caller")?, &callee])?, c"call")?, 6);
    Ok(())
}

fn a_translation_error_is_in_the_log(app: &Application) -> Result<()> {
    let mut program = Program::create_from_il(&app.context, &app.module("captured_image")?)?;
    assert_eq!(code(program.build(app.context.devices(), "")), CL_BUILD_PROGRAM_FAILURE);
    let log = program.get_build_log(app.device.id())?;
    assert!(log.starts_with("error") && log.contains("captures an image"), "{log}");
    assert_eq!(program.get_build_status(app.device.id())?, cl3::program::CL_BUILD_ERROR);
    assert_eq!(code(Kernel::create(&program, "read")), CL_INVALID_PROGRAM_EXECUTABLE);
    Ok(())
}

fn constructors_and_destructors_run(app: &Application) -> Result<()> {
    let program = app.program("lifetime")?;
    assert_eq!([app.result_of(&program, "step")?, app.result_of(&program, "step")?], [[11], [12]]);
    Ok(())
}

fn destructors_wait_for_launches(app: &Application) -> Result<()> {
    extern "C" fn tell(_: cl_context, sender: *mut c_void) {
        // SAFETY: it is the box below.
        drop(unsafe { Box::from_raw(sender.cast::<Sender<()>>()) });
    }
    // A context of its own, which is gone only when the layer has released the program.
    let (own, (sender, receiver)) = (Host::open()?, mpsc::channel::<()>());
    own.context.set_destructor_callback(Some(tell), Box::into_raw(Box::new(sender)).cast())?;
    let (program, gate) = (own.build(&app.module("lifetime")?, "")?, Gate::new(&own)?);
    let (kernel, out) = (Kernel::create(&program, "step")?, own.buffer(&[0])?);
    set(&kernel, 0, out.get())?;
    launch(&own.queue, &kernel, &[gate.0.get()])?;
    drop((kernel, program));
    gate.set(0)?;
    assert_eq!(own.read(&out, 1)?, [11]);
    drop((gate, out, own));
    assert_eq!(receiver.recv(), Err(RecvError));
    Ok(())
}
