//! Kernels and their arguments.

use std::ffi::{c_char, c_void};
use std::ptr::null_mut;

use llspv::emulation::record::Parameter;
use opencl_sys::*;

use super::{created, optional, reply, status, store, text};
use crate::driver::{Answer, Device, Object, Result, call, check};
use crate::kernel::{self, KERNELS, Kernel};
use crate::program::PROGRAMS;

pub unsafe extern "C" fn create(
    program: cl_program,
    name: *const c_char,
    status_ret: *mut cl_int,
) -> cl_kernel {
    let work = || match PROGRAMS.hold(Object::of(program)) {
        Some(ours) => {
            Ok(kernel::create(ours, &unsafe { text(name) }.ok_or(CL_INVALID_VALUE)?)?.register().raw())
        }
        None => Ok(call!(clCreateKernel(program, name, status_ret))),
    };
    unsafe { created(status_ret, work) }
}

pub unsafe extern "C" fn create_all(
    program: cl_program,
    room: cl_uint,
    kernels: *mut cl_kernel,
    count_ret: *mut cl_uint,
) -> cl_int {
    status(|| {
        let Some(ours) = PROGRAMS.hold(Object::of(program)) else {
            return check(call!(clCreateKernelsInProgram(program, room, kernels, count_ret)));
        };
        let names = ours.kernel_names()?;
        if !kernels.is_null() {
            if names.len() > room as usize {
                return Err(CL_INVALID_VALUE);
            }
            let all: Vec<Kernel> =
                names.iter().map(|name| kernel::create(ours.clone(), name)).collect::<Result<_>>()?;
            for (index, kernel) in all.into_iter().enumerate() {
                unsafe { *kernels.add(index) = kernel.register().raw() };
            }
        }
        unsafe { store(count_ret, names.len() as cl_uint) };
        Ok(())
    })
}

pub unsafe extern "C" fn duplicate(kernel: cl_kernel, status_ret: *mut cl_int) -> cl_kernel {
    let work = || match KERNELS.get(Object::of(kernel)) {
        Some(ours) => Ok(ours.duplicate()?.register().raw()),
        None => Ok(call!(clCloneKernel(kernel, status_ret))),
    };
    unsafe { created(status_ret, work) }
}

pub unsafe extern "C" fn set(kernel: cl_kernel, index: cl_uint, size: usize, value: *const c_void) -> cl_int {
    let forward = |kernel| check(call!(clSetKernelArg(kernel, index, size, value)));
    status(|| match KERNELS.get(Object::of(kernel)) {
        Some(ours) => ours.instances.iter().try_for_each(|instance| {
            instance.set(
                index as usize,
                || unsafe { optional(value.cast(), size) },
                || forward(instance.handle.raw()),
            )
        }),
        None => forward(kernel),
    })
}

pub unsafe extern "C" fn set_shared(kernel: cl_kernel, index: cl_uint, address: *const c_void) -> cl_int {
    status(|| match KERNELS.get(Object::of(kernel)) {
        Some(ours) => ours
            .instances
            .iter()
            .try_for_each(|it| it.set_shared(index as usize, address.expose_provenance())),
        None => check(call!(clSetKernelArgSVMPointer(kernel, index, address))),
    })
}

pub unsafe extern "C" fn set_exec_info(
    kernel: cl_kernel,
    name: cl_kernel_exec_info,
    size: usize,
    value: *const c_void,
) -> cl_int {
    let forward = |kernel| check(call!(clSetKernelExecInfo(kernel, name, size, value)));
    status(|| match KERNELS.get(Object::of(kernel)) {
        Some(ours) => ours.instances.iter().try_for_each(|instance| {
            forward(instance.handle.raw())?;
            let exec_info = &mut instance.arguments.lock().exec_info;
            match unsafe { optional(value.cast::<u8>(), size) } {
                None | Some([]) => exec_info.remove(&name),
                Some(value) => exec_info.insert(name, value.to_vec()),
            };
            Ok(())
        }),
        None => forward(kernel),
    })
}

pub unsafe extern "C" fn info(
    kernel: cl_kernel,
    name: cl_kernel_info,
    size: usize,
    value: *mut c_void,
    size_ret: *mut usize,
) -> cl_int {
    status(|| match KERNELS.get(Object::of(kernel)).and_then(|ours| ours.info(name)) {
        Some(answer) => unsafe { reply(answer, size, value, size_ret) },
        None => check(call!(clGetKernelInfo(kernel, name, size, value, size_ret))),
    })
}

pub unsafe extern "C" fn argument_info(
    kernel: cl_kernel,
    index: cl_uint,
    name: cl_kernel_arg_info,
    size: usize,
    value: *mut c_void,
    size_ret: *mut usize,
) -> cl_int {
    let forward =
        |size, value, size_ret| check(call!(clGetKernelArgInfo(kernel, index, name, size, value, size_ret)));
    status(|| {
        let parameter = KERNELS
            .get(Object::of(kernel))
            .map_or(Ok(None), |it| it.instances[0].parameter(index as usize))?;
        if (parameter, name) != (Some(Parameter::DeviceQueue), CL_KERNEL_ARG_TYPE_NAME) {
            return forward(size, value, size_ret);
        }
        // The driver says whether there are names at all.
        forward(0, null_mut(), &mut 0)?;
        unsafe { reply(Answer::of_text("queue_t"), size, value, size_ret) }
    })
}

/// The driver's kernel that stands for this one on a device.
fn on(kernel: cl_kernel, device: cl_device_id) -> cl_kernel {
    KERNELS.get(Object::of(kernel)).map_or(kernel, |ours| ours.on(Device::of(device)).handle.raw())
}

pub unsafe extern "C" fn group_info(
    kernel: cl_kernel,
    device: cl_device_id,
    name: cl_kernel_work_group_info,
    size: usize,
    value: *mut c_void,
    size_ret: *mut usize,
) -> cl_int {
    status(|| check(call!(clGetKernelWorkGroupInfo(on(kernel, device), device, name, size, value, size_ret))))
}

pub unsafe extern "C" fn sub_group_info(
    kernel: cl_kernel,
    device: cl_device_id,
    name: cl_kernel_sub_group_info,
    input_size: usize,
    input: *const c_void,
    size: usize,
    value: *mut c_void,
    size_ret: *mut usize,
) -> cl_int {
    status(|| {
        check(call!(clGetKernelSubGroupInfo(
            on(kernel, device),
            device,
            name,
            input_size,
            input,
            size,
            value,
            size_ret
        )))
    })
}
