//! Expands `memset` and `memmove`, which SPIR-V lacks, and removes a `memcpy` of zero bytes, which it forbids.
//!
//! ```text
//! memset(align 4 %p, i8 1, 8)     store i32 0x01010101, %p
//!                                 store i32 0x01010101, %p + 4
//! memmove(%to, %from, 16)         memcpy(%buffer, %from, 16)
//!                                 memcpy(%to, %buffer, 16)
//! ```
//!
//! A length that is large or unknown takes a loop.

use llspv_ir::{
    Access, AddressSpace, Align, BinaryOp, Builder, Edit, Inst, IntPredicate, Op, Result, Type, Value,
};

use crate::control::for_each_index;
use crate::legalise::context::{Context, in_place_of};

/// Up to this many words are set without a loop.
const UNROLLED_WORDS: u64 = 16;
/// Up to this many bytes are moved by way of a private variable.
const BUFFERED_BYTES: u64 = 128;

pub fn lower(cx: Context, b: &mut Builder, inst: Inst) -> Result<Edit> {
    let [to, from, length] = [0, 1, 2].map(|index| b.body.operands(inst)[index]);
    match b.body[inst].op {
        _ if cx.is_zero(length) => {}
        Op::MemSet(align) => set(b, inst, Region { start: to, align }, from, length),
        Op::MemMove { target, source } => {
            shift(
                b,
                inst,
                Region { start: to, align: target },
                Region { start: from, align: source },
                length,
            );
        }
        _ => return Ok(Edit::Keep),
    }
    Ok(Edit::Remove)
}

#[derive(Clone, Copy)]
struct Region {
    start: Value,
    align: Align,
}

/// The widest integer that divides a length, and keeps an alignment; and how many of it there are.
fn words(b: &mut Builder, length: Value, align: Align) -> (Type, Value) {
    let size = b.module.size_type();
    match b.as_int(length) {
        Some(known) => {
            let bytes = align.min(Align::EIGHT).at_offset(known).bytes().min(b.module.size_of(size));
            (b.module.types.int(8 * bytes as u32), b.int(size, known / bytes))
        }
        None => (Type::I8, b.zext_or_trunc(length, size)),
    }
}

/// The address of a word of a region, and how to access it.
fn word_at(b: &mut Builder, region: Region, word: Type, index: Value) -> (Value, Access) {
    let offset = b.module.size_of(word).wrapping_mul(b.as_int(index).unwrap_or(1));
    let pointer = if offset == 0 { region.start } else { b.gep(word, region.start, &[index]) };
    (pointer, Access::plain(Some(region.align.at_offset(offset))))
}

/// An integer of type `word` that has `byte` in each of its bytes.
pub fn in_every_byte(b: &mut Builder, byte: Value, word: Type) -> Value {
    const ONES: u64 = u64::MAX / 0xff;
    match b.as_int(byte) {
        Some(known) => b.int(word, known.wrapping_mul(ONES)),
        None if word == Type::I8 => byte,
        None => {
            let low = b.zext_or_trunc(byte, word);
            b.binary_int(BinaryOp::Mul, low, ONES)
        }
    }
}

fn set(b: &mut Builder, inst: Inst, region: Region, byte: Value, length: Value) {
    let (word, count) = words(b, length, region.align);
    let value = in_every_byte(b, byte, word);
    let store = |b: &mut Builder, index| {
        let (pointer, access) = word_at(b, region, word, index);
        in_place_of(b, inst, Op::Store(access), Type::VOID, &[pointer, value]);
    };
    match b.as_int(count) {
        Some(known @ ..=UNROLLED_WORDS) => {
            (0..known).for_each(|index| store(b, b.int(b.type_of(count), index)))
        }
        _ => for_each_index(b, count, store),
    }
}

fn copy(b: &mut Builder, inst: Inst, to: Region, from: Region, length: Value) {
    let op = Op::MemCopy { target: to.align, source: from.align };
    in_place_of(b, inst, op, Type::VOID, &[to.start, from.start, length]);
}

fn shift(b: &mut Builder, inst: Inst, to: Region, from: Region, length: Value) {
    let spaces = [to, from].map(|region| b.space_of(region.start));
    let is_apart = |space| matches!(space, AddressSpace::PRIVATE | AddressSpace::LOCAL);
    let may_overlap = spaces[0] == spaces[1]
        || spaces.contains(&AddressSpace::GENERIC)
        || !spaces.into_iter().any(is_apart);
    if !may_overlap || spaces[1] == AddressSpace::CONSTANT {
        return copy(b, inst, to, from, length);
    }
    if let Some(bytes @ ..=BUFFERED_BYTES) = b.as_int(length) {
        let align = to.align.min(from.align).min(Align::EIGHT);
        let buffer = Region { start: b.local(b.module.types.array(Type::I8, bytes), align), align };
        copy(b, inst, buffer, from, length);
        return copy(b, inst, to, buffer, length);
    }
    let (word, count) = words(b, length, to.align.min(from.align));
    for_each_moved(b, [to.start, from.start], count, |b, index| {
        let (pointer, access) = word_at(b, from, word, index);
        let value = in_place_of(b, inst, Op::Load(access), word, &[pointer]);
        let (pointer, access) = word_at(b, to, word, index);
        in_place_of(b, inst, Op::Store(access), Type::VOID, &[pointer, value]);
    });
}

/// Runs `step` for each index below `count`, in an order that reads each element before it is overwritten: upwards for a
/// move to a lower address, and otherwise downwards.
pub fn for_each_moved(
    b: &mut Builder,
    [to, from]: [Value; 2],
    count: Value,
    step: impl FnOnce(&mut Builder, Value),
) {
    let (upwards, last) = (is_below(b, to, from), b.binary_int(BinaryOp::Sub, count, 1));
    for_each_index(b, count, |b, turn| {
        let from_the_end = b.binary(BinaryOp::Sub, last, turn);
        let index = b.select(upwards, turn, from_the_end);
        step(b, index);
    });
}

fn is_below(b: &mut Builder, first: Value, second: Value) -> Value {
    let spaces = [first, second].map(|pointer| b.space_of(pointer));
    if spaces[0] != spaces[1] && spaces.contains(&AddressSpace::CONSTANT) {
        // Nothing that is written overlaps constant memory, so either answer will do.
        return b.int(Type::BOOL, 1);
    }
    let common = if spaces[0] == spaces[1] { spaces[0] } else { AddressSpace::GENERIC };
    let [first, second] = [first, second].map(|pointer| b.move_to_space(pointer, common));
    b.icmp(IntPredicate::Ult, first, second)
}
