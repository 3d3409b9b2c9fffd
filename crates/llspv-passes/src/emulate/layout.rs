//! The buffer that stands for a device queue. Kernels and the layer take turns with it.
//!
//! ```text
//! | events | free events | residents |   ← notes | header | facts | inbox | commands →   |
//! ```
//!
//! Before each *wave* of launches, the layer writes the header, the facts and the inbox, which has the block literals.
//! Kernels append commands, and notes on events. Both grow away from the header, so one read fetches all that is new.
//!
//! All of this is part of the [record](super::record)'s version.

use bytemuck::{Pod, Zeroable};

/// How many events the table has. The low bits of an event's handle are its place, and the others count its reuses.
pub const EVENT_COUNT: u32 = 1 << 14;
/// Each event is set and released at most once, and the rest is for captures of profiling times.
pub const NOTE_COUNT: u32 = 4 * EVENT_COUNT;
pub const MAX_RESIDENTS: u32 = 256;
pub const MAX_LITERAL_BYTES: u32 = 1 << 16;
/// The least alignment that OpenCL gives a buffer, and that of each entry of the inbox.
pub const INBOX_ALIGN: u32 = 128;

/// An [`Event`] for each place.
pub const EVENTS: u32 = 0;
/// A stack of 32-bit handles, whose height is [`Header::free_events`].
pub const FREE_EVENTS: u32 = EVENTS + EVENT_COUNT * bytes::<Event>();
/// The 64-bit address that each of the root's buffers had when the root ran.
pub const RESIDENTS: u32 = FREE_EVENTS + EVENT_COUNT * bytes::<u32>();
/// The [`Header`], directly after the first [`Note`].
pub const HEADER: u32 = RESIDENTS + MAX_RESIDENTS * bytes::<u64>() + NOTE_COUNT * bytes::<Note>();
/// [`Facts`] for each child, in the record's order.
pub const FACTS: u32 = HEADER + bytes::<Header>();

pub const fn bytes<T>() -> u32 {
    size_of::<T>() as u32
}

#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Header {
    /// The offset of the next command. It passes `limit` once the queue is full.
    pub next: u32,
    pub limit: u32,
    /// The least offset at which a command did not fit, or `limit`.
    pub end: u32,
    pub notes: u32,
    /// It falls below zero once they have run out.
    pub free_events: i32,
    /// A child sets this, and runs nothing, if a buffer is not where it was for the root.
    pub has_moved: u32,
    pub default_queue: u32,
    /// OpenCL says why an enqueue failed only in a program that was built with `-g`.
    pub explains_failures: u32,
}

/// The answers to the queries about a block.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Facts {
    pub work_group_size: u32,
    pub preferred_multiple: u32,
    /// Zero if each row of a work-group is one sub-group.
    pub sub_group_size: u32,
    pub max_sub_groups: u32,
}

#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Event {
    /// Zero while the place is free.
    pub handle: u32,
    pub references: u32,
    /// Whether it is a user event that has no status yet.
    pub is_unset: u32,
    /// Whether the layer has filled in `times`.
    pub is_timed: u32,
    pub times: Times,
}

/// Nanoseconds from the start of a command: to its end, and to that of its last descendant.
pub type Times = [u64; 2];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Range {
    pub offset: [u64; 3],
    pub global: [u64; 3],
    /// Zeros leave the choice to the driver.
    pub local: [u64; 3],
}

/// After it come the 64-bit size of each local parameter, the 32-bit handles that it waits for, and the block literal.
/// Each of the three is padded to [`Command::ALIGN`].
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Command {
    /// The child's place in the record, or [`Command::MARKER`].
    pub kernel: u32,
    /// The [`Command`](super::record::Parameter::Command) argument of the kernel that enqueued it.
    pub parent: u32,
    /// Zero for none.
    pub event: u32,
    pub wait_count: u32,
    pub literal_bytes: u32,
    pub dimensions: u32,
    pub range: Range,
}

impl Command {
    pub const MARKER: u32 = u32::MAX;
    pub const ALIGN: u32 = 8;
}

#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Note {
    pub kind: u32,
    pub event: u32,
    pub value: u64,
}

impl Note {
    /// No kernel has the event any more.
    pub const RELEASED: u32 = 1;
    /// The low half of the value is a user event's status.
    pub const SET: u32 = 2;
    /// The value is the address to which the event's times are to go.
    pub const CAPTURE: u32 = 3;
}

/// The block literal of the kernel that stores captured times. The host cannot write to a device's address.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Delivery {
    pub address: u64,
    pub times: Times,
}
