//! Programs. The layer's own build before the call returns, and then call back.

use std::ffi::{c_char, c_void};
use std::ptr;

use opencl_sys::*;

use super::{created, handles, optional, reply, status, store, text};
use crate::driver::{self, Context, Device, Object, Result, call, check};
use crate::program::link::Linked;
use crate::program::{self, PROGRAMS, Program};

type Notify = Option<unsafe extern "C" fn(cl_program, *mut c_void)>;

pub unsafe extern "C" fn of_il(
    context: cl_context,
    il: *const c_void,
    size: usize,
    status_ret: *mut cl_int,
) -> cl_program {
    let work = || match unsafe { optional(il.cast(), size) } {
        Some(il) if program::takes_il(Context::of(context), il) => {
            program::of_il(Context::of(context), il).map(Object::raw)
        }
        _ => Ok(call!(clCreateProgramWithIL(context, il, size, status_ret))),
    };
    unsafe { created(status_ret, work) }
}

pub unsafe extern "C" fn of_binaries(
    context: cl_context,
    count: cl_uint,
    devices: *const cl_device_id,
    sizes: *const usize,
    binaries: *mut *const u8,
    statuses: *mut cl_int,
    status_ret: *mut cl_int,
) -> cl_program {
    let given = || unsafe {
        let parts = optional(binaries, count as usize)?.iter().zip(optional(sizes, count as usize)?);
        let binaries: Vec<&[u8]> =
            parts.map(|(&first, &size)| optional(first, size)).collect::<Option<_>>()?;
        Some(handles::<Device>(devices, count)?.iter().zip(binaries))
    };
    let work = || {
        let Some(given) = given().filter(|all| all.clone().any(|(_, bytes)| program::is_our_binary(bytes)))
        else {
            return Ok(call!(clCreateProgramWithBinary(
                context, count, devices, sizes, binaries, statuses, status_ret
            )));
        };
        let loaded: Vec<_> =
            given.map(|(&device, bytes)| program::load(Context::of(context), device, bytes)).collect();
        for (index, outcome) in loaded.iter().enumerate().filter(|_| !statuses.is_null()) {
            unsafe { *statuses.add(index) = outcome.as_ref().err().copied().unwrap_or(CL_SUCCESS) };
        }
        program::of_binaries(Context::of(context), loaded.into_iter().collect::<Result<_>>()?)
            .map(Object::raw)
    };
    unsafe { created(status_ret, work) }
}

pub unsafe extern "C" fn specialize(
    program: cl_program,
    id: cl_uint,
    size: usize,
    value: *const c_void,
) -> cl_int {
    status(|| match PROGRAMS.get(Object::of(program)) {
        Some(ours) => ours.specialize(id, unsafe { optional(value.cast(), size) }.ok_or(CL_INVALID_VALUE)?),
        None => check(call!(clSetProgramSpecializationConstant(program, id, size, value))),
    })
}

/// The arguments that building, compiling and linking share.
struct Request<'a> {
    devices: &'a [Device],
    options: String,
    notify: Notify,
    data: *mut c_void,
}

impl Request<'_> {
    unsafe fn new(
        count: cl_uint,
        devices: *const cl_device_id,
        options: *const c_char,
        notify: Notify,
        data: *mut c_void,
    ) -> Result<Self> {
        match unsafe { handles(devices, count) } {
            Some(devices) if notify.is_some() || data.is_null() => {
                Ok(Self { devices, options: unsafe { text(options) }.unwrap_or_default(), notify, data })
            }
            _ => Err(CL_INVALID_VALUE),
        }
    }

    /// Calls back, unless the request was refused before any work began.
    fn end(&self, program: driver::Program, outcome: Result<()>) -> Result<()> {
        if let Some(notify) =
            self.notify.filter(|_| !matches!(outcome, Err(CL_INVALID_OPERATION | CL_INVALID_DEVICE)))
        {
            unsafe { notify(program.raw(), self.data) };
        }
        outcome
    }

    fn run(&self, program: &Program, step: fn(&Program, &[Device], &str) -> Result<()>) -> Result<()> {
        self.end(program.handle(), step(program, self.devices, &self.options))
    }
}

pub unsafe extern "C" fn build(
    program: cl_program,
    count: cl_uint,
    devices: *const cl_device_id,
    options: *const c_char,
    notify: Notify,
    data: *mut c_void,
) -> cl_int {
    status(|| match PROGRAMS.get(Object::of(program)) {
        Some(ours) => {
            unsafe { Request::new(count, devices, options, notify, data) }?.run(&ours, Program::build)
        }
        None => check(call!(clBuildProgram(program, count, devices, options, notify, data))),
    })
}

pub unsafe extern "C" fn compile(
    program: cl_program,
    count: cl_uint,
    devices: *const cl_device_id,
    options: *const c_char,
    header_count: cl_uint,
    headers: *const cl_program,
    names: *mut *const c_char,
    notify: Notify,
    data: *mut c_void,
) -> cl_int {
    status(|| match PROGRAMS.get(Object::of(program)) {
        Some(ours) => {
            unsafe { Request::new(count, devices, options, notify, data) }?.run(&ours, Program::compile)
        }
        None => check(call!(clCompileProgram(
            program,
            count,
            devices,
            options,
            header_count,
            headers,
            names,
            notify,
            data
        ))),
    })
}

pub unsafe extern "C" fn link(
    context: cl_context,
    count: cl_uint,
    devices: *const cl_device_id,
    options: *const c_char,
    input_count: cl_uint,
    inputs: *const cl_program,
    notify: Notify,
    data: *mut c_void,
    status_ret: *mut cl_int,
) -> cl_program {
    let by_driver = |input_count, inputs| {
        Ok(call!(clLinkProgram(
            context,
            count,
            devices,
            options,
            input_count,
            inputs,
            notify,
            data,
            status_ret
        )))
    };
    let work = || {
        let is_ours = |&input: &driver::Program| PROGRAMS.get(input).is_some();
        let Some(given) = unsafe { handles(inputs, input_count) }.filter(|all| all.iter().any(is_ours))
        else {
            return by_driver(input_count, inputs);
        };
        let request = unsafe { Request::new(count, devices, options, notify, data) }?;
        match program::link::link(Context::of(context), request.devices, &request.options, given)? {
            Linked::Here(program, outcome) => {
                unsafe { store(status_ret, request.end(program, outcome).err().unwrap_or(CL_SUCCESS)) };
                Ok(program.raw())
            }
            Linked::ByDriver(fitted) => {
                let theirs = given.iter().filter(|input| !is_ours(input));
                let all: Vec<cl_program> =
                    theirs.chain(fitted.iter().map(|it| &**it)).map(|it| it.raw()).collect();
                by_driver(all.len() as cl_uint, all.as_ptr())
            }
        }
    };
    unsafe { created(status_ret, work) }
}

/// `value` is an array of the application's pointers, any of which may be null.
unsafe fn copy_binaries(
    program: &Program,
    size: usize,
    value: *mut c_void,
    size_ret: *mut usize,
) -> Result<()> {
    let binaries = program.binaries()?;
    let needed = binaries.len() * size_of::<*mut u8>();
    if !value.is_null() && size < needed {
        return Err(CL_INVALID_VALUE);
    }
    let places = unsafe { optional(value.cast::<*mut u8>(), binaries.len()) }.unwrap_or_default();
    for (&place, binary) in places.iter().zip(binaries).filter(|(place, _)| !place.is_null()) {
        unsafe { ptr::copy_nonoverlapping(binary.as_ptr(), place, binary.len()) };
    }
    unsafe { store(size_ret, needed) };
    Ok(())
}

pub unsafe extern "C" fn info(
    program: cl_program,
    name: cl_program_info,
    size: usize,
    value: *mut c_void,
    size_ret: *mut usize,
) -> cl_int {
    status(|| match PROGRAMS.get(Object::of(program)) {
        Some(ours) if name == CL_PROGRAM_BINARIES => unsafe { copy_binaries(&ours, size, value, size_ret) },
        Some(ours) => unsafe { reply(ours.info(name)?, size, value, size_ret) },
        None => check(call!(clGetProgramInfo(program, name, size, value, size_ret))),
    })
}

pub unsafe extern "C" fn build_info(
    program: cl_program,
    device: cl_device_id,
    name: cl_program_build_info,
    size: usize,
    value: *mut c_void,
    size_ret: *mut usize,
) -> cl_int {
    status(|| match PROGRAMS.get(Object::of(program)) {
        Some(ours) => unsafe { reply(ours.build_info(Device::of(device), name)?, size, value, size_ret) },
        None => check(call!(clGetProgramBuildInfo(program, device, name, size, value, size_ret))),
    })
}
