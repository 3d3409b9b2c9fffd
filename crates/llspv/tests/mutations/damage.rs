//! Ways to damage an input. Most keep it readable, so that the damage reaches the later stages.
//!
//! Each takes new parts from a donor, which may be the input itself, and gives `None` if either is too far gone.

use std::ops::Range;

use bstr::ByteSlice;
use fastrand::Rng;

use crate::bitstream::{self, Entry};

#[rustfmt::skip]
const EDGES: [u64; 17] =
    [0, 1, 2, 3, 4, 7, 8, 33, 64, 65, 255, 4096, 1 << 16, 1 << 31, u32::MAX as u64, u64::MAX >> 1, u64::MAX];

/// Stands between the files of an input that has several.
pub const SEPARATOR: &[u8] = b"\n---- next file ----\n";

pub fn files(input: &[u8]) -> Vec<&[u8]> {
    input.split_str(SEPARATOR).collect()
}

/// Damages or replaces one of the input's files.
fn one_file(rng: &mut Rng, input: &[u8], donor: &[u8]) -> Option<Vec<u8>> {
    let (mut files, donors) = (files(input), files(donor));
    let at = rng.usize(..files.len());
    let donor = if rng.u32(..4) == 0 { rng.choice(&donors)? } else { donors.get(at)? };
    let damaged = if rng.u32(..16) == 0 { donor.to_vec() } else { any(rng, files[at], donor)? };
    files[at] = &damaged;
    Some(files.join(SEPARATOR))
}

/// Damage that suits the input's format.
pub fn any(rng: &mut Rng, input: &[u8], donor: &[u8]) -> Option<Vec<u8>> {
    match input {
        _ if input.contains_str(SEPARATOR) => one_file(rng, input, donor),
        [b'B', b'C', ..] => records(rng, input, donor),
        [3, 2, ..] => instructions(rng, input, donor),
        _ => text(rng, input, donor),
    }
}

/// Deletes, inserts or swaps lines, instructions or records.
fn reorder<T: Clone>(rng: &mut Rng, items: &mut Vec<T>, donor: &[T]) -> Option<()> {
    let (at, other) = (rng.choice(0..items.len())?, rng.usize(..items.len()));
    let (from, len) = (rng.choice(0..donor.len())?, rng.choice([1, 1, 2, 8])?);
    match rng.u32(..4) {
        0 => drop(items.drain(at..items.len().min(at + len))),
        1 => drop(items.splice(at..at, donor[from..].iter().take(len).cloned())),
        2 => items[at] = donor[from].clone(),
        _ => items.swap(at, other),
    }
    Some(())
}

#[derive(Clone, Copy, PartialEq)]
enum Token {
    Number,
    Type,
    /// A name behind this sigil.
    Name(u8),
    /// With the sign or letter before it, which roughly tells opcodes, flags and fields apart.
    Keyword(u8),
}

/// The words of LLVM or SPIR-V text.
fn tokens(text: &[u8]) -> Vec<(Token, Range<usize>)> {
    let is_in_word = |byte: &u8| byte.is_ascii_alphanumeric() || b"%@!#_.".contains(byte);
    let mut start = 0;
    let token = |word: &[u8]| {
        let range = start..start + word.len();
        start = range.end + 1;
        let kind = match word {
            [] => return None,
            [b'0'..=b'9', ..] => Token::Number,
            [b'i', b'0'..=b'9', ..] | b"half" | b"bfloat" | b"float" | b"double" | b"ptr" | b"void" => {
                Token::Type
            }
            [sigil @ (b'%' | b'@' | b'!' | b'#'), ..] => Token::Name(*sigil),
            _ => Token::Keyword(text[range.start.saturating_sub(2)]),
        };
        Some((kind, range))
    };
    text.split(|byte| !is_in_word(byte)).filter_map(token).collect()
}

/// Reorders lines, or swaps a word for another of its kind: in one place, or in all, so that uses still agree.
fn text(rng: &mut Rng, input: &[u8], donor: &[u8]) -> Option<Vec<u8>> {
    #[rustfmt::skip]
    const TYPES: [&str; 20] = [
        "i1", "i4", "i7", "i24", "i64", "i128", "half", "bfloat", "double", "ptr", "ptr addrspace(4)", "{}",
        "{ i1, ptr }", "[0 x i8]", "[2 x i7]", "<1 x i32>", "<5 x i1>", "<3 x float>", "<2 x ptr>",
        "target(\"spirv.Event\")",
    ];
    const VALUES: [&str; 4] = ["undef", "poison", "null", "zeroinitializer"];
    if rng.u32(..5) == 0 {
        let mut lines: Vec<&[u8]> = input.split_str("\n").collect();
        reorder(rng, &mut lines, &donor.split_str("\n").collect::<Vec<_>>())?;
        return Some(lines.join(&b'\n'));
    }
    let own = tokens(input);
    let (kind, place) = rng.choice(&own)?;
    let replacement = match kind {
        Token::Number if rng.bool() => rng.choice(EDGES)?.to_string().into_bytes(),
        Token::Type if rng.bool() => rng.choice(TYPES)?.into(),
        Token::Name(b'%' | b'@') if rng.u32(..4) == 0 => rng.choice(VALUES)?.into(),
        _ => {
            let alike: Vec<_> = tokens(donor).into_iter().filter(|token| token.0 == *kind).collect();
            donor[rng.choice(alike)?.1].to_vec()
        }
    };
    let is_everywhere = !matches!(kind, Token::Name(b'%' | b'!')) && rng.bool();
    let is_chosen = |range: &Range<usize>| {
        range == place || is_everywhere && input[range.clone()] == input[place.clone()]
    };
    let mut damaged = input.to_vec();
    for (_, range) in own.iter().rev().filter(|token| is_chosen(&token.1)) {
        damaged.splice(range.clone(), replacement.iter().copied());
    }
    Some(damaged)
}

/// Changes the code of a record or instruction, which comes first, or its operands. Ids are below `bound`.
fn change_numbers(rng: &mut Rng, numbers: &mut Vec<u64>, other: &[u64], bound: u64) -> Option<()> {
    let at = rng.usize(..numbers.len());
    match rng.u32(..12) {
        0 => numbers.truncate(at + 1),
        1 => numbers.insert(rng.usize(at + 1..=numbers.len()), rng.u64(..=bound)),
        2 if at > 0 => numbers[at] = rng.choice(EDGES)?,
        3..=6 if at > 0 => numbers[at] = rng.u64(..=bound),
        7 | 8 => numbers[at] = numbers[at].wrapping_add_signed(rng.i64(-3..=3)),
        9 => numbers[at] ^= 1 << rng.u32(..12),
        _ => numbers[at] = other[at.min(other.len() - 1)],
    }
    Some(())
}

/// The id bound of a SPIR-V binary, and each instruction as its opcode and then its operands.
fn split_instructions(spirv: &[u8]) -> Option<(u64, Vec<Vec<u64>>)> {
    let words: Vec<u64> = spirv.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word).into()).collect();
    let (header, mut rest) = words.split_at_checked(5)?;
    let mut code = Vec::new();
    while let Some(first) = rest.first() {
        let instruction = rest.split_off(..(first >> 16) as usize)?;
        code.push([&[first & 0xffff], instruction.get(1..)?].concat());
    }
    Some((header[3], code))
}

fn instructions(rng: &mut Rng, input: &[u8], donor: &[u8]) -> Option<Vec<u8>> {
    let ((bound, mut code), (_, donor)) = (split_instructions(input)?, split_instructions(donor)?);
    if rng.u32(..8) == 0 {
        reorder(rng, &mut code, &donor)?;
    } else {
        let (instruction, other) = (rng.choice(&mut code)?, rng.choice(&donor)?);
        change_numbers(rng, instruction, other, bound)?;
    }
    for instruction in &mut code {
        instruction[0] = instruction[0] & 0xffff | (instruction.len() as u64) << 16;
    }
    let words = code.iter().flatten().flat_map(|&word| (word as u32).to_le_bytes());
    Some(input[..20].iter().copied().chain(words).collect())
}

fn records(rng: &mut Rng, input: &[u8], donor: &[u8]) -> Option<Vec<u8>> {
    let (mut entries, donor) = (bitstream::read(input)?, bitstream::read(donor)?);
    let bound = rng.choice([8, 32, entries.len() as u64])?;
    match (rng.choice(&mut entries)?, rng.choice(&donor)?) {
        (Entry::Record(numbers, _), Entry::Record(other, _)) if rng.u32(..8) > 0 => {
            change_numbers(rng, numbers, other, bound)?
        }
        _ => reorder(rng, &mut entries, &donor)?,
    }
    Some(bitstream::write(&entries))
}
