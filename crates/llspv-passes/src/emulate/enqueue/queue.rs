//! Builds accesses to the queue's buffer.

use std::mem::offset_of;

use llspv_ir::{Access, BinaryOp, Body, Builder, IntPredicate, Op, Ordering, RmwOp, SyncScope, Type, Value};

use crate::control::if_then;
use crate::emulate::hidden;
use crate::emulate::layout::{self, Facts, Header, Note, bytes};

/// What kernels write is read only after they end, so atomics need no order.
const RELAXED: Access = Access { align: None, ordering: Ordering::Monotonic, scope: SyncScope::Device };

/// A function's hidden parameters.
#[derive(Clone, Copy)]
pub struct Queue {
    pub buffer: Value,
    pub command: Value,
    pub whole_range: Value,
}

pub fn load(b: &mut Builder, ty: Type, record: Value, field: usize) -> Value {
    let place = b.offset(record, field as u64);
    b.load_aligned(ty, place)
}

pub fn store(b: &mut Builder, record: Value, field: usize, value: Value) {
    let place = b.offset(record, field as u64);
    b.store_aligned(place, value);
}

/// Gives the old value.
pub fn update(b: &mut Builder, op: RmwOp, record: Value, field: usize, value: Value) -> Value {
    let place = b.offset(record, field as u64);
    b.push(Op::AtomicRmw(op, RELAXED), Type::I32, &[place, value])
}

pub fn load_atomically(b: &mut Builder, record: Value, field: usize) -> Value {
    let place = b.offset(record, field as u64);
    b.push(Op::Load(RELAXED), Type::I32, &[place])
}

impl Queue {
    pub fn of(body: &Body) -> Self {
        let [buffer, command, whole_range] = hidden::last(body);
        Self { buffer, command, whole_range }
    }

    pub fn at(self, b: &mut Builder, offset: Value) -> Value {
        let offset = b.resize_int(offset, b.module.size_type());
        b.gep(Type::I8, self.buffer, &[offset])
    }

    /// The address of an element of the array of `T` that is at `start`.
    pub fn element<T>(self, b: &mut Builder, start: u32, index: Value) -> Value {
        let distance = b.binary_int(BinaryOp::Mul, index, bytes::<T>().into());
        let offset = b.binary_int(BinaryOp::Add, distance, start.into());
        self.at(b, offset)
    }

    pub fn header(self, b: &mut Builder) -> Value {
        b.offset(self.buffer, layout::HEADER.into())
    }

    pub fn default_queue(self, b: &mut Builder) -> Value {
        let header = self.header(b);
        let number = load(b, Type::I32, header, offset_of!(Header, default_queue));
        b.zext_or_trunc(number, b.module.size_type())
    }

    /// A field of the [`Facts`] of a child.
    pub fn fact(self, b: &mut Builder, child: Value, field: usize) -> Value {
        let facts = self.element::<Facts>(b, layout::FACTS, child);
        load(b, Type::I32, facts, field)
    }

    /// Gives the offset of `size` bytes for a command, or zero if the queue is full.
    pub fn reserve(self, b: &mut Builder, size: Value) -> Value {
        let header = self.header(b);
        let limit = load(b, Type::I32, header, offset_of!(Header, limit));
        // Without this test, failures would go on adding until the offset wrapped round.
        let seen = load_atomically(b, header, offset_of!(Header, next));
        let may_fit = b.icmp(IntPredicate::Ule, seen, limit);
        let [offset] = if_then(b, may_fit, [b.i32(0)], |b| {
            let start = update(b, RmwOp::Add, header, offset_of!(Header, next), size);
            let end = b.binary(BinaryOp::Add, start, size);
            let is_past = b.icmp(IntPredicate::Ugt, end, limit);
            if_then(b, is_past, [start], |b| {
                update(b, RmwOp::UMin, header, offset_of!(Header, end), start);
                [b.i32(0)]
            })
        });
        offset
    }

    /// A note that does not fit is still counted, which tells the layer to fail the root.
    pub fn note(self, b: &mut Builder, kind: u32, event: Value, value: Value) {
        let header = self.header(b);
        let index = update(b, RmwOp::Add, header, offset_of!(Header, notes), b.i32(1));
        let fits = b.icmp_int(IntPredicate::Ult, index, layout::NOTE_COUNT.into());
        if_then(b, fits, [], |b| {
            let distance = b.binary_int(BinaryOp::Mul, index, bytes::<Note>().into());
            let offset = b.binary(BinaryOp::Sub, b.i32(layout::HEADER - bytes::<Note>()), distance);
            let note = self.at(b, offset);
            let (event, value) = (b.resize_int(event, Type::I32), b.resize_int(value, Type::I64));
            store(b, note, offset_of!(Note, kind), b.i32(kind));
            store(b, note, offset_of!(Note, event), event);
            store(b, note, offset_of!(Note, value), value);
            []
        });
    }
}
