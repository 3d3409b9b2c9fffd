//! Devices and queues.

use std::ffi::c_void;

use opencl_sys::*;

use super::{created, optional, reply, status};
use crate::driver::{Context, Device, Object, Queue, call, check};
use crate::{device, device_queue};

pub unsafe extern "C" fn device_info(
    device: cl_device_id,
    name: cl_device_info,
    size: usize,
    value: *mut c_void,
    size_ret: *mut usize,
) -> cl_int {
    status(|| match device::info(Device::of(device), name) {
        Some(answer) => unsafe { reply(answer, size, value, size_ret) },
        None => check(call!(clGetDeviceInfo(device, name, size, value, size_ret))),
    })
}

/// Pairs of a name and a value, and the zero that ends them.
unsafe fn property_list<'a>(first: *const cl_queue_properties) -> &'a [cl_queue_properties] {
    let end = (0..).step_by(2).find(|&index| first.is_null() || unsafe { *first.add(index) } == 0);
    end.and_then(|end| unsafe { optional(first, end + 1) }).unwrap_or_default()
}

pub unsafe extern "C" fn create(
    context: cl_context,
    device: cl_device_id,
    properties: *const cl_queue_properties,
    status_ret: *mut cl_int,
) -> cl_command_queue {
    let work = || match unsafe { property_list(properties) } {
        list if device_queue::is_emulated(Device::of(device), list) => {
            device_queue::create(Context::of(context), Device::of(device), list).map(Object::raw)
        }
        _ => Ok(call!(clCreateCommandQueueWithProperties(context, device, properties, status_ret))),
    };
    unsafe { created(status_ret, work) }
}

pub unsafe extern "C" fn set_default(
    context: cl_context,
    device: cl_device_id,
    queue: cl_command_queue,
) -> cl_int {
    status(|| {
        if device::emulates_enqueue(Device::of(device)) {
            device_queue::set_default(Context::of(context), Device::of(device), Queue::of(queue))
        } else {
            check(call!(clSetDefaultDeviceCommandQueue(context, device, queue)))
        }
    })
}

pub unsafe extern "C" fn info(
    queue: cl_command_queue,
    name: cl_command_queue_info,
    size: usize,
    value: *mut c_void,
    size_ret: *mut usize,
) -> cl_int {
    status(|| match device_queue::info(Queue::of(queue), name) {
        Some(answer) => unsafe { reply(answer, size, value, size_ret) },
        None => check(call!(clGetCommandQueueInfo(queue, name, size, value, size_ret))),
    })
}
