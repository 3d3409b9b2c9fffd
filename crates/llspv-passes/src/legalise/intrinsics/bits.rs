//! Intrinsics that count, reverse, rotate or gather bits. Counts and reversals work on native words.
//!
//! ```text
//! %n = llvm.ctlz i24 %x     %0 = OpenCL.clz i32 (zext %x)
//!                           %n = trunc (sub %0, 8)
//! ```

use llspv_grammar::OpenClStd;
use llspv_ir::BinaryOp::{Add, And, LShr, Or, Shl, Sub, URem, Xor};
use llspv_ir::{Builder, IntPredicate, Intrinsic, Value};

use super::{is_native, width, with_width};
use crate::legalise::type_facts::rounded_width;
use crate::legalise::types::bitcasts::regroup;

pub fn lower(b: &mut Builder, intrinsic: Intrinsic, operands: &[Value]) -> Option<Value> {
    Some(match (intrinsic, operands) {
        (Intrinsic::CountOnes, &[x]) => count_ones(b, x),
        (Intrinsic::CountLeadingZeros, &[x, _]) => count_leading_zeros(b, x),
        (Intrinsic::CountTrailingZeros, &[x, _]) => count_trailing_zeros(b, x),
        (Intrinsic::BitReverse, &[x]) => reverse(b, x, 1),
        (Intrinsic::ByteSwap, &[x]) => reverse(b, x, 8),
        (Intrinsic::FunnelShiftLeft, &[high, low, amount]) => funnel_shift(b, Shl, high, low, amount),
        (Intrinsic::FunnelShiftRight, &[high, low, amount]) => funnel_shift(b, LShr, low, high, amount),
        (Intrinsic::CarrylessMul, &[x, y]) => carryless_product(b, x, y),
        (Intrinsic::ExtractBits, &[x, mask]) => extract_bits(b, x, mask),
        (Intrinsic::DepositBits, &[x, mask]) => deposit_bits(b, x, mask),
        _ => return None,
    })
}

/// The native words of `value`, lowest first, and how many zeros fill the last.
fn words(b: &mut Builder, value: Value) -> (Vec<Value>, u64) {
    let (bits, padded) = (width(b, value), u64::from(rounded_width(width(b, value) as u32)));
    let word = with_width(b, b.type_of(value), padded.min(64));
    (regroup(b, &[value], &vec![word; padded.div_ceil(64) as usize]), padded - bits)
}

fn count(b: &mut Builder, instruction: OpenClStd, word: Value) -> Value {
    b.opencl(instruction, b.type_of(word), &[word])
}

fn count_ones(b: &mut Builder, value: Value) -> Value {
    let (words, _) = words(b, value);
    let first = count(b, OpenClStd::Popcount, words[0]);
    let total = words[1..].iter().fold(first, |total, &word| {
        let ones = count(b, OpenClStd::Popcount, word);
        b.binary(Add, total, ones)
    });
    b.zext_or_trunc(total, b.type_of(value))
}

/// The zeros at the far end of `words`: a word's own, and those before it if it is all zeros.
fn count_zeros(b: &mut Builder, instruction: OpenClStd, words: &[Value]) -> Value {
    let first = count(b, instruction, words[0]);
    words[1..].iter().fold(first, |before, &word| {
        let (own, is_empty) = (count(b, instruction, word), b.icmp_int(IntPredicate::Eq, word, 0));
        let through = b.binary_int(Add, before, 64);
        b.select(is_empty, through, own)
    })
}

pub fn count_leading_zeros(b: &mut Builder, value: Value) -> Value {
    let (words, padding) = words(b, value);
    let zeros = count_zeros(b, OpenClStd::Clz, &words);
    let zeros = if padding == 0 { zeros } else { b.binary_int(Sub, zeros, padding) };
    b.zext_or_trunc(zeros, b.type_of(value))
}

fn count_trailing_zeros(b: &mut Builder, value: Value) -> Value {
    let (mut words, padding) = words(b, value);
    words.reverse();
    if padding > 0 {
        // A one just past the end stops the count.
        words[0] = b.binary_int(Or, words[0], 1 << (width(b, words[0]) - padding));
    }
    let zeros = count_zeros(b, OpenClStd::Ctz, &words);
    b.zext_or_trunc(zeros, b.type_of(value))
}

/// Reverses the order of the groups of `group` bits, by swapping halves, then quarters, and so on.
fn reverse(b: &mut Builder, value: Value, group: u64) -> Value {
    let (mut words, padding) = words(b, value);
    words.reverse();
    for word in &mut words {
        let half = width(b, *word) / 2;
        for step in std::iter::successors(Some(half), |step| Some(step / 2)).take_while(|&step| step >= group)
        {
            let even_groups = u64::MAX / ((1 << step) + 1);
            let (low, high) = (b.binary_int(And, *word, even_groups), b.binary_int(LShr, *word, step));
            let (raised, lowered) = (b.binary_int(Shl, low, step), b.binary_int(And, high, even_groups));
            *word = b.binary(Or, raised, lowered);
        }
    }
    let ty = b.type_of(value);
    if padding == 0 {
        regroup(b, &words, &[ty])[0]
    } else {
        regroup(b, &words, &[with_width(b, ty, padding), ty])[1]
    }
}

/// Shifts `main` by `op`, and fills the gap from `other`. The amount counts modulo the width.
fn funnel_shift(b: &mut Builder, op: llspv_ir::BinaryOp, main: Value, other: Value, amount: Value) -> Value {
    let (ty, bits, back) = (b.type_of(main), width(b, main), if op == Shl { LShr } else { Shl });
    if main == other && is_native(b, ty) {
        let left = if op == Shl { amount } else { b.binary(Sub, b.null(ty), amount) };
        return b.opencl(OpenClStd::Rotate, ty, &[main, left]);
    }
    let (moved, fill) =
        match b.module.as_splat_int(amount).or((bits == 1).then_some(0)).map(|amount| amount % bits) {
            Some(0) => return main,
            Some(amount) => (b.binary_int(op, main, amount), b.binary_int(back, other, bits - amount)),
            None => {
                let amount = if bits.is_power_of_two() {
                    b.binary_int(And, amount, bits - 1)
                } else {
                    b.binary_int(URem, amount, bits)
                };
                // In two steps, since an amount of zero would make one step of the full width.
                let (started, rest) =
                    (b.binary_int(back, other, 1), b.binary(Sub, b.int(ty, bits - 1), amount));
                (b.binary(op, main, amount), b.binary(back, started, rest))
            }
        };
    b.binary(Or, moved, fill)
}

fn carryless_product(b: &mut Builder, x: Value, y: Value) -> Value {
    let zero = b.null(b.type_of(x));
    (0..width(b, x)).fold(zero, |product, place| {
        let (digit, row) = (b.binary_int(LShr, y, place), b.binary_int(Shl, x, place));
        let digit = b.zext_or_trunc(digit, b.bools_like(x));
        let row = b.select(digit, row, zero);
        b.binary(Xor, product, row)
    })
}

/// How to pack the bits under `mask` at the low end: distances of 1, 2, 4 and so on, each with the bits that
/// then move that far. A bit moves by the number of zeros below it in the mask, one binary digit of that
/// number at a time (Warren, Hacker's Delight, section 7-4).
fn packing_moves(b: &mut Builder, mut mask: Value) -> Vec<(u64, Value)> {
    let bits = width(b, mask);
    let distances = std::iter::successors(Some(1), |distance| Some(2 * distance)).take_while(|&it| it < bits);
    let mut zeros = b.not(mask);
    let plan = |distance| {
        let parity = distances.clone().fold(zeros, |parity, step| {
            let lower = b.binary_int(Shl, parity, step);
            b.binary(Xor, parity, lower)
        });
        let moving = b.binary(And, parity, mask);
        mask = move_down(b, mask, moving, distance);
        let even = b.not(parity);
        zeros = b.binary(And, zeros, even);
        (distance, moving)
    };
    distances.clone().map(plan).collect()
}

/// Moves `moving`, some of the set bits of `value`, down by `distance`.
fn move_down(b: &mut Builder, value: Value, moving: Value, distance: u64) -> Value {
    let (staying, moved) = (b.binary(Xor, value, moving), b.binary_int(LShr, moving, distance));
    b.binary(Or, staying, moved)
}

fn extract_bits(b: &mut Builder, value: Value, mask: Value) -> Value {
    let wanted = b.binary(And, value, mask);
    packing_moves(b, mask).into_iter().fold(wanted, |value, (distance, places)| {
        let moving = b.binary(And, value, places);
        move_down(b, value, moving, distance)
    })
}

fn deposit_bits(b: &mut Builder, value: Value, mask: Value) -> Value {
    let spread = packing_moves(b, mask).into_iter().rev().fold(value, |value, (distance, places)| {
        let raised = b.binary_int(Shl, value, distance);
        let differing = b.binary(Xor, value, raised);
        let flipped = b.binary(And, differing, places);
        b.binary(Xor, value, flipped)
    });
    b.binary(And, spread, mask)
}
