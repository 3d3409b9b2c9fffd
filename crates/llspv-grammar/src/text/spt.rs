//! `llvm-spirv`'s text: the words in decimal, an instruction to a line, with opcodes and a few operands named.
//!
//! `llvm-spirv` escapes quotes in strings but not backslashes. So that every string survives, backslashes are
//! doubled here where a quote follows them, and nowhere else.

use super::builder::Builder;
use super::lexer::{Lexer, Token};
use crate::{Error, HEADER_WORDS, Header, MAGIC, Opcode, OperandKind, Walker, instructions, split_string};
use std::iter::repeat_n;

pub fn looks_like_spt(source: &[u8]) -> bool {
    Lexer::new(source).next().and_then(number) == Some(MAGIC)
}

fn number(token: Token) -> Option<u32> {
    let text = token.text();
    text.parse().ok().or_else(|| text.parse().ok().map(i32::cast_unsigned))
}

/// Reads `.spt` text. Lengths are counted afresh, since those in hand-written files are often wrong.
pub fn from_spt(source: &[u8]) -> Result<Vec<u32>, Error> {
    let mut lexer = Lexer::new(source);
    let header = lexer.by_ref().take(HEADER_WORDS);
    let header = header.map(|token| number(token).ok_or_else(|| token.expected("a word of the header")));
    let mut builder = Builder::new(header.collect::<Result<_, _>>()?);
    Header::parse(&builder.words).map_err(|error| Error::at_byte(0, error.message))?;
    while let Some(length) = lexer.next() {
        let is_empty = number(length).ok_or_else(|| length.expected("an instruction's length"))? == 0;
        let name =
            lexer.next_in_line().ok_or_else(|| length.error("expected an opcode after this length"))?;
        let opcode = Opcode::from_name(name.text()).ok_or_else(|| name.expected("an opcode"))?;
        if !is_empty {
            builder.begin(opcode);
            read_operands(&mut lexer, &mut builder, opcode)?;
            builder.end(name)?;
        }
    }
    Ok(builder.words)
}

fn read_operands(lexer: &mut Lexer, builder: &mut Builder, opcode: Opcode) -> Result<(), Error> {
    let mut result_words = 0..opcode.result_words();
    // A line that opens with anything but a length and an opcode continues the one before.
    let continues = |mut lexer: Lexer| {
        let (first, second) = (lexer.next(), lexer.next_in_line());
        first.is_some_and(|first| {
            !first.starts_line || first.is_string() || second.is_some_and(|it| number(it).is_some())
        })
    };
    while continues(lexer.clone())
        && let Some(token) = lexer.next()
    {
        let kind = if result_words.next().is_some() { None } else { builder.next_kind() };
        if token.is_string() {
            builder.push_string(&unescape(&lexer.quoted(token)?));
            continue;
        }
        let name = match token.text() {
            "DebugCompileUnit" => "DebugCompilationUnit",
            name => name,
        };
        let word = number(token).or_else(|| builder.named_value(kind?, name));
        builder.push(kind, word.ok_or_else(|| token.expected(kind.map_or("a number", OperandKind::name)))?);
    }
    Ok(())
}

fn trailing_backslashes(text: &[u8]) -> usize {
    text.iter().rev().take_while(|&&byte| byte == b'\\').count()
}

fn unescape(quoted: &[u8]) -> Vec<u8> {
    let pieces = quoted.split(|&byte| byte == b'"');
    let pieces = pieces.map(|piece| &piece[..piece.len() - trailing_backslashes(piece).div_ceil(2)]);
    pieces.collect::<Vec<_>>().join(&b'"')
}

fn write_string(out: &mut Vec<u8>, text: &[u8]) {
    let pieces = text.split(|&byte| byte == b'"');
    let pieces =
        pieces.map(|piece| piece.iter().copied().chain(repeat_n(b'\\', trailing_backslashes(piece))));
    out.push(b'"');
    out.extend(pieces.map(Vec::from_iter).collect::<Vec<_>>().join(b"\\\"".as_slice()));
    out.extend(b"\" ");
}

fn write_numbers(out: &mut Vec<u8>, words: &[u32]) {
    words.iter().for_each(|word| out.extend(format!("{word} ").bytes()));
}

/// `llvm-spirv` knows the FPGA extensions by their first vendor.
fn spt_name(name: &str, is_known: impl Fn(&str) -> bool) -> String {
    let first_name = name.strip_suffix("ALTERA").map(|stem| format!("{stem}INTEL"));
    first_name.filter(|name| is_known(name)).unwrap_or_else(|| name.to_owned()) + " "
}

/// Writes `.spt` text.
pub fn to_spt(module: &[u32]) -> Result<Vec<u8>, Error> {
    Header::parse(module)?;
    let mut out = Vec::new();
    write_numbers(&mut out, &module[..HEADER_WORDS]);
    out.push(b'\n');
    let mut walker = Walker::default();
    for instruction in instructions(module) {
        let instruction = instruction?;
        let (opcode, offset) = (instruction.opcode, instruction.offset);
        if matches!(opcode, Opcode::Function | Opcode::Label | Opcode::FunctionEnd) {
            out.push(b'\n');
        }
        write_numbers(&mut out, &[module[offset] >> 16]);
        out.extend(spt_name(opcode.short_name(), |name| Opcode::from_name(name).is_some()).bytes());
        write_numbers(&mut out, &module[offset + 1..][..opcode.result_words().into()]);
        let set = walker.set(&instruction);
        let unexplained = walker.walk(&instruction, |kind, words| {
            let entry = match kind {
                OperandKind::Capability | OperandKind::Decoration | OperandKind::LinkageType => {
                    kind.enumerant(words[0])
                }
                OperandKind::LiteralExtInstInteger => set.and_then(|set| set.instruction(words[0])),
                _ => None,
            };
            if let Some(entry) = entry {
                out.extend(spt_name(entry.name(), |name| kind.enumerant_named(name).is_some()).bytes());
            } else if let (OperandKind::LiteralString, Some((text, _))) = (kind, split_string(words)) {
                write_string(&mut out, &text);
            } else {
                write_numbers(&mut out, words);
            }
        })?;
        write_numbers(&mut out, unexplained);
        out.push(b'\n');
    }
    Ok(out)
}
