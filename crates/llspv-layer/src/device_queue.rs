//! On-device queues. Each is only a number and a size: a root's commands all go to a buffer of its own.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};

use opencl_sys::*;
use parking_lot::Mutex;

use crate::device;
use crate::driver::{Answer, Context, Device, Object, Owned, Queue, Result};
use crate::registry::Registry;

pub const PREFERRED_SIZE: u32 = 1 << 18;
pub const MAX_SIZE: u32 = 1 << 22;
/// Any number may be made.
pub const PROMISED_COUNT: u32 = 16;
/// No child starts before its parent ends, so more commands wait than a program that was tuned elsewhere expects.
const ROOM_PER_BYTE: u32 = 16;

pub static QUEUES: Registry<Queue, DeviceQueue> = Registry::new();
/// Held while a default queue is looked for or changed.
static DEFAULTS: Mutex<()> = Mutex::new(());

pub struct DeviceQueue {
    /// A host queue, for its handle. Nothing is enqueued to it.
    stand_in: Owned<Queue>,
    context: Context,
    device: Device,
    /// As the application listed them, with the final zero.
    properties: Vec<cl_queue_properties>,
    flags: cl_command_queue_properties,
    size: u32,
    number: u32,
    is_default: AtomicBool,
}

/// All that a launch needs of a queue, which the application may then release.
#[derive(Clone, Copy, Default)]
pub struct Capacity {
    /// The value of a `queue_t`.
    pub number: u32,
    pub room: u32,
}

fn property(properties: &[cl_queue_properties], name: cl_command_queue_info) -> Option<cl_queue_properties> {
    properties.as_chunks().0.iter().find(|&&[key, _]| key == u64::from(name)).map(|&[_, value]| value)
}

pub fn is_emulated(device: Device, properties: &[cl_queue_properties]) -> bool {
    property(properties, CL_QUEUE_PROPERTIES).is_some_and(|flags| flags & CL_QUEUE_ON_DEVICE != 0)
        && device::emulates_enqueue(device)
}

fn on(context: Context, device: Device) -> impl Iterator<Item = Arc<DeviceQueue>> {
    QUEUES.all().into_iter().filter(move |queue| (queue.context, queue.device) == (context, device))
}

fn default_on(context: Context, device: Device) -> Option<Arc<DeviceQueue>> {
    on(context, device).find(|queue| queue.is_default.load(Ordering::Relaxed))
}

pub fn default_capacity(context: Context, device: Device) -> Capacity {
    let _defaults = DEFAULTS.lock();
    default_on(context, device).map(|queue| queue.capacity()).unwrap_or_default()
}

pub fn create(context: Context, device: Device, properties: &[cl_queue_properties]) -> Result<Queue> {
    static LAST_NUMBER: AtomicU32 = AtomicU32::new(0);
    const REQUIRED: cl_command_queue_properties = CL_QUEUE_ON_DEVICE | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
    let flags = property(properties, CL_QUEUE_PROPERTIES).unwrap_or_default();
    let size = property(properties, CL_QUEUE_SIZE).unwrap_or(PREFERRED_SIZE.into());
    let is_known = |&[key, _]: &[_; 2]| [CL_QUEUE_PROPERTIES, CL_QUEUE_SIZE].map(u64::from).contains(&key);
    if flags & !(CL_QUEUE_PROFILING_ENABLE | CL_QUEUE_ON_DEVICE_DEFAULT) != REQUIRED
        || size > MAX_SIZE.into()
        || !properties.as_chunks().0.iter().all(is_known)
    {
        return Err(CL_INVALID_VALUE);
    }

    let (_defaults, is_default) = (DEFAULTS.lock(), flags & CL_QUEUE_ON_DEVICE_DEFAULT != 0);
    if is_default && let Some(queue) = default_on(context, device).and_then(|it| QUEUES.retain(*it.stand_in))
    {
        return Ok(*queue.stand_in);
    }
    let queue = DeviceQueue {
        stand_in: context.queue(device, 0)?,
        context,
        device,
        properties: properties.to_vec(),
        flags,
        size: size as u32,
        number: (LAST_NUMBER.fetch_add(1, Ordering::Relaxed) % u32::MAX) + 1,
        is_default: is_default.into(),
    };
    Ok(QUEUES.insert(*queue.stand_in, queue))
}

pub fn set_default(context: Context, device: Device, handle: Queue) -> Result<()> {
    let _defaults = DEFAULTS.lock();
    let queues: Vec<_> = on(context, device).collect();
    if !queues.iter().any(|queue| *queue.stand_in == handle) {
        return Err(CL_INVALID_COMMAND_QUEUE);
    }
    queues.iter().for_each(|queue| queue.is_default.store(*queue.stand_in == handle, Ordering::Relaxed));
    Ok(())
}

/// For a queue of either kind. Gives `None` where the driver's answer stands.
pub fn info(handle: Queue, name: cl_command_queue_info) -> Option<Answer> {
    if name == CL_QUEUE_DEVICE_DEFAULT {
        let (context, device) = (handle.get(CL_QUEUE_CONTEXT).ok()?, handle.get(CL_QUEUE_DEVICE).ok()?);
        let _defaults = DEFAULTS.lock();
        return default_on(context, device).map(|queue| Answer::of(*queue.stand_in));
    }
    let queue = QUEUES.get(handle)?;
    match name {
        CL_QUEUE_PROPERTIES => Some(Answer::of(queue.flags)),
        CL_QUEUE_PROPERTIES_ARRAY => Some(Answer::of_list(&queue.properties)),
        CL_QUEUE_REFERENCE_COUNT => Some(Answer::of(QUEUES.references(handle))),
        CL_QUEUE_SIZE => Some(Answer::of(queue.size)),
        _ => None,
    }
}

impl DeviceQueue {
    pub fn capacity(&self) -> Capacity {
        Capacity { number: self.number, room: self.size * ROOM_PER_BYTE }
    }
}
