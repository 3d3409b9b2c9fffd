//! Which devices the layer serves, and what it adds to their answers.

use llspv::emulation::layout::EVENT_COUNT;
use opencl_sys::*;

use crate::device_queue;
use crate::driver::{Answer, Device, Object};

/// Of `cl_khr_spirv_queries`.
const SPIRV_CAPABILITIES: cl_device_info = 0x12BB;
/// SPIR-V's `DeviceEnqueue` and `GenericPointer`.
const ADDED_CAPABILITIES: [u32; 2] = [19, 38];

fn text(device: Device, name: cl_device_info) -> String {
    device.info(name).unwrap_or_default().text()
}

/// A launch that waits needs `clCloneKernel`, which came with OpenCL 2.1, as did SPIR-V.
pub fn is_served(device: Device) -> bool {
    let version = text(device, CL_DEVICE_VERSION);
    !["OpenCL 1.", "OpenCL 2.0"].iter().any(|old| version.starts_with(old))
        && text(device, CL_DEVICE_IL_VERSION).contains("SPIR-V")
}

pub fn emulates_enqueue(device: Device) -> bool {
    device.get(CL_DEVICE_MAX_ON_DEVICE_QUEUES) == Ok(0_u32) && is_served(device)
}

pub fn has_extension(device: Device, name: &str) -> bool {
    text(device, CL_DEVICE_EXTENSIONS).split_whitespace().any(|listed| listed == name)
}

/// Gives `None` where the driver's answer stands.
pub fn info(device: Device, name: cl_device_info) -> Option<Answer> {
    let answer = match name {
        CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES => {
            Answer::of(CL_DEVICE_QUEUE_SUPPORTED | CL_DEVICE_QUEUE_REPLACEABLE_DEFAULT)
        }
        CL_DEVICE_QUEUE_ON_DEVICE_PROPERTIES => {
            Answer::of(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_PROFILING_ENABLE)
        }
        CL_DEVICE_QUEUE_ON_DEVICE_PREFERRED_SIZE => Answer::of(device_queue::PREFERRED_SIZE),
        CL_DEVICE_QUEUE_ON_DEVICE_MAX_SIZE => Answer::of(device_queue::MAX_SIZE),
        CL_DEVICE_MAX_ON_DEVICE_QUEUES => Answer::of(device_queue::PROMISED_COUNT),
        // The rest is for those that are released but not yet free again.
        CL_DEVICE_MAX_ON_DEVICE_EVENTS => Answer::of(EVENT_COUNT / 2),
        // OpenCL makes device-side enqueue imply the next two.
        CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT => Answer::of(CL_TRUE),
        CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE if device.get(name) == Ok(0_usize) => {
            // A variable's first value is kept in constant memory.
            let most: u64 = device.get(CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE).ok()?;
            Answer::of(most.min(u32::MAX.into()) as usize)
        }
        SPIRV_CAPABILITIES => {
            let mut capabilities: Vec<u32> = device.info(name).ok()?.list();
            capabilities.retain(|capability| !ADDED_CAPABILITIES.contains(capability));
            Answer::of_list(&[&capabilities[..], &ADDED_CAPABILITIES].concat())
        }
        _ => return None,
    };
    emulates_enqueue(device).then_some(answer)
}
