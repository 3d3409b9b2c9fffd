//! Ways to damage an input. Most keep it readable, so that the damage reaches the later stages.

use std::ops::Range;

use bstr::ByteSlice;
use fastrand::Rng;

const EDGES: [u64; 14] =
    [0, 1, 2, 3, 7, 33, 64, 65, 255, 4096, 1 << 16, 1 << 31, u32::MAX as u64, u64::MAX >> 1];

/// Cuts the input short, or changes a byte.
pub fn bytes(rng: &mut Rng, input: &[u8]) -> Vec<u8> {
    let mut damaged = input.to_vec();
    let at = rng.usize(..input.len());
    match rng.u32(..8) {
        0 => damaged.truncate(at),
        1 => damaged[at] = rng.u8(..),
        _ => damaged[at] ^= 1 << rng.u32(..8),
    }
    damaged
}

/// Deletes, repeats or swaps lines or instructions.
fn reorder<T: Clone>(rng: &mut Rng, items: &mut Vec<T>) {
    let (at, other) = (rng.usize(..items.len()), rng.usize(..items.len()));
    match rng.u32(..3) {
        0 if items.len() > 1 => drop(items.remove(at)),
        1 => items.insert(at, items[other].clone()),
        _ => items.swap(at, other),
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Token {
    Number,
    Type,
    /// A name behind this sigil.
    Name(u8),
    Keyword,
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
            _ => Token::Keyword,
        };
        Some((kind, range))
    };
    text.split(|byte| !is_in_word(byte)).filter_map(token).collect()
}

/// Reorders lines, or swaps a word for another of its kind: in one place, or in all, so that uses still agree.
pub fn text(rng: &mut Rng, input: &[u8]) -> Vec<u8> {
    let tokens = tokens(input);
    let Some((kind, place)) = rng.choice(&tokens).filter(|_| rng.u32(..5) > 0) else {
        let mut lines: Vec<&[u8]> = input.split_str("\n").collect();
        reorder(rng, &mut lines);
        return lines.join(&b'\n');
    };
    let alike: Vec<_> = tokens.iter().filter(|token| token.0 == *kind).map(|token| &token.1).collect();
    let replacement = match kind {
        Token::Number if rng.bool() => rng.choice(EDGES).unwrap().to_string().into_bytes(),
        Token::Type if rng.bool() => {
            let types =
                ["i1", "i7", "i128", "half", "ptr", "{}", "[0 x i8]", "<1 x i32>", "<5 x i1>", "<3 x float>"];
            rng.choice(types).unwrap().into()
        }
        _ => input[(*rng.choice(&alike).unwrap()).clone()].to_vec(),
    };
    let is_everywhere = !matches!(kind, Token::Name(_)) && rng.bool();
    let is_chosen = |range: &Range<usize>| {
        range == place || is_everywhere && input[range.clone()] == input[place.clone()]
    };
    let mut damaged = input.to_vec();
    for range in alike.into_iter().rev().filter(|range| is_chosen(range)) {
        damaged.splice(range.clone(), replacement.iter().copied());
    }
    damaged
}

/// Reorders the instructions of a SPIR-V binary, or changes an opcode or the operands of one.
pub fn instructions(rng: &mut Rng, input: &[u8]) -> Vec<u8> {
    let words: Vec<u32> = input.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect();
    let (header, mut rest) = words.split_at(5);
    // Each is its opcode, and then its operands.
    let mut code: Vec<Vec<u32>> = Vec::new();
    while let Some(first) = rest.first() {
        let instruction = rest.split_off(..(first >> 16) as usize).unwrap();
        code.push([&[first & 0xffff], &instruction[1..]].concat());
    }
    let (at, other) = (rng.usize(..code.len()), rng.choice(&code).unwrap().clone());
    let instruction = &mut code[at];
    let word = rng.usize(..instruction.len());
    match rng.u32(..10) {
        0 => reorder(rng, &mut code),
        1 => instruction.truncate(word + 1),
        2 => instruction.push(rng.u32(..header[3])),
        3 if word > 0 => instruction[word] = rng.choice(EDGES).unwrap() as u32,
        4 | 5 if word > 0 => instruction[word] = rng.u32(..header[3]),
        6 => instruction[word] = instruction[word].wrapping_add_signed(rng.i32(-3..=3)),
        _ => instruction[word] = other[word.min(other.len() - 1)],
    }
    for instruction in &mut code {
        instruction[0] = instruction[0] & 0xffff | (instruction.len() as u32) << 16;
    }
    header.iter().chain(code.iter().flatten()).flat_map(|word| word.to_le_bytes()).collect()
}
