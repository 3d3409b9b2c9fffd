//! Events are counted entries in a table. What the layer must know of one, it learns from a note.
//!
//! An operation on a handle that names no event does nothing, so a kernel may release what a failed enqueue left unset.

use std::mem::offset_of;

use llspv_ir::{BinaryOp, Builder, CastOp, Edit, IntPredicate, RmwOp, Type, Value};

use super::queue::{Queue, load, load_atomically, store, update};
use crate::control::if_then;
use crate::emulate::layout::{self, Event, Header, Note, Times};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    OfCommand,
    User,
}

fn entry(b: &mut Builder, queue: Queue, handle: Value) -> Value {
    let handle = b.resize_int(handle, Type::I32);
    let place = b.binary_int(BinaryOp::And, handle, (layout::EVENT_COUNT - 1).into());
    queue.element::<Event>(b, layout::EVENTS, place)
}

/// Gives the 32-bit handle of a new event, or zero if the table is full.
pub fn create(b: &mut Builder, queue: Queue, kind: Kind) -> Value {
    let (header, height) = (queue.header(b), offset_of!(Header, free_events));
    // Without this test, failures would go on subtracting until the height wrapped round.
    let seen = load_atomically(b, header, height);
    let may_have_one = b.icmp_int(IntPredicate::Sgt, seen, 0);
    let [handle] = if_then(b, may_have_one, [b.i32(0)], |b| {
        let old = update(b, RmwOp::Sub, header, height, b.i32(1));
        let has_one = b.icmp_int(IntPredicate::Sgt, old, 0);
        if_then(b, has_one, [b.i32(0)], |b| {
            let top = b.binary_int(BinaryOp::Sub, old, 1);
            let top = queue.element::<u32>(b, layout::FREE_EVENTS, top);
            let handle = load(b, Type::I32, top, 0);
            let entry = entry(b, queue, handle);
            store(b, entry, offset_of!(Event, handle), handle);
            store(b, entry, offset_of!(Event, references), b.i32(1));
            store(b, entry, offset_of!(Event, is_unset), b.i32((kind == Kind::User).into()));
            store(b, entry, offset_of!(Event, is_timed), b.i32(0));
            [handle]
        })
    });
    handle
}

pub fn create_user_event(b: &mut Builder, queue: Queue) -> Value {
    let (handle, ty) = (create(b, queue, Kind::User), b.module.size_type());
    let (has_failed, handle) = (b.icmp_int(IntPredicate::Eq, handle, 0), b.zext_or_trunc(handle, ty));
    // `CLK_NULL_EVENT` has every bit set.
    b.select(has_failed, b.signed(ty, -1), handle)
}

pub fn is_valid(b: &mut Builder, queue: Queue, event: Value) -> Value {
    let entry = entry(b, queue, event);
    let current = load(b, Type::I32, entry, offset_of!(Event, handle));
    let current = b.zext_or_trunc(current, b.type_of(event));
    let (is_current, is_set) =
        (b.icmp(IntPredicate::Eq, current, event), b.icmp_int(IntPredicate::Ne, event, 0));
    b.binary(BinaryOp::And, is_current, is_set)
}

/// `work` is given the address of the event's entry.
fn if_valid(b: &mut Builder, queue: Queue, event: Value, work: impl FnOnce(&mut Builder, Value)) -> Edit {
    let is_valid = is_valid(b, queue, event);
    if_then(b, is_valid, [], |b| {
        let entry = entry(b, queue, event);
        work(b, entry);
        []
    });
    Edit::Remove
}

pub fn retain(b: &mut Builder, queue: Queue, event: Value) -> Edit {
    if_valid(b, queue, event, |b, entry| {
        update(b, RmwOp::Add, entry, offset_of!(Event, references), b.i32(1));
    })
}

pub fn release(b: &mut Builder, queue: Queue, event: Value) -> Edit {
    if_valid(b, queue, event, |b, entry| {
        let old = update(b, RmwOp::Sub, entry, offset_of!(Event, references), b.i32(1));
        let was_last = b.icmp_int(IntPredicate::Eq, old, 1);
        if_then(b, was_last, [], |b| {
            store(b, entry, offset_of!(Event, handle), b.i32(0));
            queue.note(b, Note::RELEASED, event, b.i32(0));
            []
        });
    })
}

pub fn set_status(b: &mut Builder, queue: Queue, event: Value, status: Value) -> Edit {
    if_valid(b, queue, event, |b, entry| {
        let old = update(b, RmwOp::Xchg, entry, offset_of!(Event, is_unset), b.i32(0));
        let is_first = b.icmp_int(IntPredicate::Ne, old, 0);
        if_then(b, is_first, [], |b| {
            queue.note(b, Note::SET, event, status);
            []
        });
    })
}

/// The times of a command that is complete are stored at once, since a kernel that waited for it may read them next.
pub fn capture(b: &mut Builder, queue: Queue, event: Value, place: Value) -> Edit {
    if_valid(b, queue, event, |b, entry| {
        let is_timed = load(b, Type::I32, entry, offset_of!(Event, is_timed));
        let (is_known, is_later) =
            (b.icmp_int(IntPredicate::Ne, is_timed, 0), b.icmp_int(IntPredicate::Eq, is_timed, 0));
        if_then(b, is_known, [], |b| {
            copy_times(b, place, entry, offset_of!(Event, times));
            []
        });
        if_then(b, is_later, [], |b| {
            let address = b.cast(CastOp::PtrToInt, place, Type::I64);
            queue.note(b, Note::CAPTURE, event, address);
            []
        });
    })
}

pub fn copy_times(b: &mut Builder, place: Value, record: Value, field: usize) {
    for offset in (0..size_of::<Times>()).step_by(size_of::<u64>()) {
        let time = load(b, Type::I64, record, field + offset);
        store(b, place, offset, time);
    }
}
