//! `OpEnqueueKernel` and `OpEnqueueMarker` check their operands, and append a [`Command`] to the queue.

use std::mem::offset_of;

use llspv_ir::{Align, BinaryOp, Builder, IntPredicate, Op, Type, Value};

use super::events;
use super::queue::{Queue, load, store};
use super::ranges::NdRange;
use crate::control::{for_each_index, if_then, repeat};
use crate::emulate::layout::{self, Command, Facts, Header, bytes};

/// What `enqueue_kernel` returns, with the values of OpenCL C's `CLK_` constants.
#[derive(Clone, Copy)]
enum Status {
    Success = 0,
    OutOfResources = -5,
    InvalidArgSize = -51,
    InvalidEventWaitList = -57,
    EventAllocationFailure = -100,
    EnqueueFailure = -101,
    InvalidQueue = -102,
    InvalidNdrange = -160,
    DeviceQueueFull = -161,
}

impl Status {
    fn value(self, b: &Builder) -> Value {
        b.signed(Type::I32, self as i64)
    }
}

struct Launch {
    child: Value,
    range: NdRange,
    literal: Value,
    literal_bytes: Value,
    local_sizes: Vec<Value>,
}

struct Request {
    target: Value,
    /// `None` for a marker.
    launch: Option<Launch>,
    wait_count: Value,
    wait_list: Value,
    new_event: Value,
}

/// The block's function has been replaced with its number.
pub fn enqueue_kernel(b: &mut Builder, queue: Queue, operands: &[Value]) -> Option<Value> {
    let (&[target, _, range, wait_count, wait_list, new_event, child, literal, literal_bytes, _], sizes) =
        operands.split_first_chunk()?;
    let (range, literal_bytes) = (NdRange::read(b, range)?, b.resize_int(literal_bytes, Type::I32));
    let local_sizes = sizes.iter().map(|&size| local_size(b, size)).collect();
    let launch = Some(Launch { child, range, literal, literal_bytes, local_sizes });
    Some(Request { target, launch, wait_count, wait_list, new_event }.enqueue(b, queue))
}

pub fn enqueue_marker(b: &mut Builder, queue: Queue, target: Value, events: [Value; 3]) -> Value {
    let [wait_count, wait_list, new_event] = events;
    Request { target, launch: None, wait_count, wait_list, new_event }.enqueue(b, queue)
}

/// A size is an integer, or the address of one.
fn local_size(b: &mut Builder, operand: Value) -> Value {
    let size = match b.module.types.pointee(b.type_of(operand)) {
        Some(stored @ (Type::I32 | Type::I64)) => b.load_aligned(stored, operand),
        _ if b.is_pointer(operand) => b.load_aligned(b.module.size_type(), operand),
        _ => operand,
    };
    b.resize_int(size, Type::I64)
}

/// A constant for a null constant, so that nothing is built for the forms that have no events.
fn is_given(b: &mut Builder, pointer: Value) -> Value {
    match pointer.as_const() {
        Some(constant) if b.module.is_null(b.module.strip_casts(constant)) => b.module.bool(false).into(),
        _ => b.icmp(IntPredicate::Ne, pointer, b.null(b.type_of(pointer))),
    }
}

fn padded(b: &mut Builder, size: Value) -> Value {
    let past = b.binary_int(BinaryOp::Add, size, (Command::ALIGN - 1).into());
    b.binary_int(BinaryOp::And, past, (!(Command::ALIGN - 1)).into())
}

impl Request {
    fn enqueue(&self, b: &mut Builder, queue: Queue) -> Value {
        let mut status = Status::Success.value(b);
        for (has_fault, fault) in self.faults(b, queue).into_iter().rev() {
            status = b.select(has_fault, fault.value(b), status);
        }
        let is_valid = b.icmp_int(IntPredicate::Eq, status, 0);
        let [status] = if_then(b, is_valid, [status], |b| [self.with_event(b, queue)]);

        let header = queue.header(b);
        let explains = load(b, Type::I32, header, offset_of!(Header, explains_failures));
        let (is_terse, has_failed) =
            (b.icmp_int(IntPredicate::Eq, explains, 0), b.icmp_int(IntPredicate::Ne, status, 0));
        let is_hidden = b.binary(BinaryOp::And, is_terse, has_failed);
        b.select(is_hidden, Status::EnqueueFailure.value(b), status)
    }

    /// Each condition under which the operands are refused. The first that holds is reported.
    fn faults(&self, b: &mut Builder, queue: Queue) -> Vec<(Value, Status)> {
        let mut faults = vec![(b.icmp_int(IntPredicate::Eq, self.target, 0), Status::InvalidQueue)];
        if let Some(launch) = &self.launch {
            let most = queue.fact(b, launch.child, offset_of!(Facts, work_group_size));
            faults.push((launch.range.is_invalid(b, most), Status::InvalidNdrange));
            for &size in &launch.local_sizes {
                faults.push((b.icmp_int(IntPredicate::Eq, size, 0), Status::InvalidArgSize));
            }
            let is_large =
                b.icmp_int(IntPredicate::Ugt, launch.literal_bytes, layout::MAX_LITERAL_BYTES.into());
            faults.push((is_large, Status::OutOfResources));
        }
        let is_long = b.icmp_int(IntPredicate::Ugt, self.wait_count, layout::EVENT_COUNT.into());
        faults.push((is_long, Status::OutOfResources));
        faults.push((self.has_invalid_wait_list(b, queue, is_long), Status::InvalidEventWaitList));
        faults
    }

    fn has_invalid_wait_list(&self, b: &mut Builder, queue: Queue, is_long: Value) -> Value {
        let has_list = is_given(b, self.wait_list);
        let without_list = match self.launch {
            Some(_) => b.icmp_int(IntPredicate::Ne, self.wait_count, 0),
            None => b.module.bool(true).into(),
        };
        let [is_invalid] = if_then(b, has_list, [without_list], |b| {
            let is_empty = b.icmp_int(IntPredicate::Eq, self.wait_count, 0);
            let is_refused = b.binary(BinaryOp::Or, is_empty, is_long);
            let is_searched = b.not(is_refused);
            if_then(b, is_searched, [is_refused], |b| {
                let [_, is_valid] = repeat(b, [b.i32(0), is_searched], |b, [index, _]| {
                    let event = self.awaited(b, index);
                    let (is_valid, next) =
                        (events::is_valid(b, queue, event), b.binary_int(BinaryOp::Add, index, 1));
                    let has_more = b.icmp(IntPredicate::Ult, next, self.wait_count);
                    ([next, is_valid], b.binary(BinaryOp::And, is_valid, has_more))
                });
                [b.not(is_valid)]
            })
        });
        is_invalid
    }

    fn awaited(&self, b: &mut Builder, index: Value) -> Value {
        let handle = b.module.size_type();
        let index = b.zext_or_trunc(index, handle);
        let place = b.gep(handle, self.wait_list, &[index]);
        b.load_aligned(handle, place)
    }

    /// Appends the command, with a new event if one is asked for. Gives the status.
    fn with_event(&self, b: &mut Builder, queue: Queue) -> Value {
        let wants_event = is_given(b, self.new_event);
        let [event, has_event] = if_then(b, wants_event, [b.i32(0), b.module.bool(true).into()], |b| {
            let event = events::create(b, queue, events::Kind::OfCommand);
            [event, b.icmp_int(IntPredicate::Ne, event, 0)]
        });
        let [status] = if_then(b, has_event, [Status::EventAllocationFailure.value(b)], |b| {
            let is_appended = self.append(b, queue, event);
            if_then(b, wants_event, [], |b| {
                let (event, is_refused) = (b.zext_or_trunc(event, b.module.size_type()), b.not(is_appended));
                // Only now, since the new event may go where one of the wait list was.
                if_then(b, is_appended, [], |b| {
                    b.store_aligned(self.new_event, event);
                    []
                });
                if_then(b, is_refused, [], |b| {
                    events::release(b, queue, event);
                    []
                })
            });
            [b.select(is_appended, Status::Success.value(b), Status::DeviceQueueFull.value(b))]
        });
        status
    }

    /// Gives whether there was room.
    fn append(&self, b: &mut Builder, queue: Queue, event: Value) -> Value {
        let (local_count, literal_bytes) =
            self.launch.as_ref().map_or((0, b.i32(0)), |it| (it.local_sizes.len() as u32, it.literal_bytes));
        let to_waits = bytes::<Command>() + local_count * bytes::<u64>();
        let wait_bytes = b.binary_int(BinaryOp::Mul, self.wait_count, bytes::<u32>().into());
        let (wait_bytes, padded_literal) = (padded(b, wait_bytes), padded(b, literal_bytes));
        let to_literal = b.binary_int(BinaryOp::Add, wait_bytes, to_waits.into());
        let size = b.binary(BinaryOp::Add, to_literal, padded_literal);

        let offset = queue.reserve(b, size);
        let has_room = b.icmp_int(IntPredicate::Ne, offset, 0);
        if_then(b, has_room, [], |b| {
            let command = queue.at(b, offset);
            let kernel = self.launch.as_ref().map_or(b.i32(Command::MARKER), |launch| launch.child);
            store(b, command, offset_of!(Command, kernel), kernel);
            store(b, command, offset_of!(Command, parent), queue.command);
            store(b, command, offset_of!(Command, event), event);
            store(b, command, offset_of!(Command, wait_count), self.wait_count);
            store(b, command, offset_of!(Command, literal_bytes), literal_bytes);
            let waits = b.offset(command, to_waits.into());
            for_each_index(b, self.wait_count, |b, index| {
                let (handle, place) = (self.awaited(b, index), b.gep(Type::I32, waits, &[index]));
                let handle = b.zext_or_trunc(handle, Type::I32);
                b.store_aligned(place, handle);
            });
            if let Some(launch) = &self.launch {
                let literal = b.gep(Type::I8, command, &[to_literal]);
                launch.write(b, command, literal);
            }
            []
        });
        has_room
    }
}

impl Launch {
    fn write(&self, b: &mut Builder, command: Value, literal: Value) {
        store(b, command, offset_of!(Command, dimensions), self.range.dimensions);
        self.range.write(b, command, offset_of!(Command, range));
        for (index, &size) in self.local_sizes.iter().enumerate() {
            store(b, command, size_of::<Command>() + index * size_of::<u64>(), size);
        }
        if b.as_int(self.literal_bytes) != Some(0) {
            let size = b.resize_int(self.literal_bytes, b.module.size_type());
            let copy = Op::MemCopy { target: Align::ONE, source: Align::ONE };
            b.push(copy, Type::VOID, &[literal, self.literal, size]);
        }
    }
}
