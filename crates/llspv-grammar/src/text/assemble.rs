//! Reads SPIRV-Tools' assembly. As in `spirv-as`, ids are numbered in order of first mention.

use super::builder::Builder;
use super::lexer::{Lexer, Token};
use super::numbers;
use crate::{Category, Error, ExtInstSet, HEADER_WORDS, Header, Opcode, OperandKind, Version};
use rustc_hash::FxHashMap;

pub fn looks_like_spvasm(source: &[u8]) -> bool {
    let mut lexer = Lexer::new(source);
    let first = lexer.next();
    let opcode = if first.is_some_and(|token| token.bytes.starts_with(b"%")) { lexer.nth(1) } else { first };
    opcode.is_some_and(is_opcode)
}

fn is_opcode(token: Token) -> bool {
    matches!(token.bytes, [b'O', b'p', b'A'..=b'Z', ..])
}

/// Assembles a module. Its version is the latest, unless a leading `; Version: 1.2` comment says otherwise.
pub fn from_spvasm(source: &[u8]) -> Result<Vec<u32>, Error> {
    let lexer = Lexer::new(source);
    let preamble = String::from_utf8_lossy(&source[..lexer.peek().map_or(0, |token| token.offset)]);
    let stated = preamble.lines().find_map(|line| Version::parse(line.split_once("; Version:")?.1.trim()));
    let builder = Builder::new(vec![0; HEADER_WORDS]);
    let mut assembler = Assembler { lexer, builder, ids: FxHashMap::default() };
    while let Some(first) = assembler.lexer.next() {
        assembler.instruction(first)?;
    }
    let bound = assembler.ids.len() as u32 + 1;
    let mut words = assembler.builder.words;
    let header = Header { version: stated.unwrap_or(Version::LATEST), generator: 0, bound };
    words[..HEADER_WORDS].copy_from_slice(&header.words());
    Ok(words)
}

struct Assembler<'a> {
    lexer: Lexer<'a>,
    builder: Builder,
    ids: FxHashMap<&'a [u8], u32>,
}

impl<'a> Assembler<'a> {
    fn id(&mut self, token: Token<'a>) -> Result<u32, Error> {
        let [b'%', _, ..] = token.bytes else { return Err(token.expected("an id")) };
        let next = self.ids.len() as u32 + 1;
        Ok(*self.ids.entry(token.bytes).or_insert(next))
    }

    /// The next token, unless it opens another instruction.
    fn next_operand(&mut self) -> Option<Token<'a>> {
        let mut ahead = self.lexer.clone();
        let token = ahead.next()?;
        let is_result = ahead.peek().is_some_and(|next| next.bytes == b"=");
        (!is_result && !is_opcode(token)).then(|| {
            self.lexer = ahead;
            token
        })
    }

    fn instruction(&mut self, first: Token<'a>) -> Result<(), Error> {
        let (result, name) = match self.lexer.peek() {
            Some(equals) if equals.bytes == b"=" => (Some(first), self.lexer.nth(1).unwrap_or(equals)),
            _ => (None, first),
        };
        let opcode = Opcode::from_name(name.text()).filter(|_| is_opcode(name));
        let opcode = opcode.ok_or_else(|| name.expected("an opcode"))?;
        if opcode.has_result() != result.is_some() {
            let has = if opcode.has_result() { "needs a" } else { "has no" };
            return Err(first.error(format!("{opcode} {has} result id")));
        }
        self.builder.begin(opcode);
        let result_type = opcode.has_result_type().then(|| self.next_operand().unwrap_or(name));
        for token in result_type.into_iter().chain(result) {
            let id = self.id(token)?;
            self.builder.words.push(id);
        }
        // After a raw `!word` the grammar no longer applies, and each operand is read by its look.
        let mut is_raw = false;
        while let Some(token) = self.next_operand() {
            is_raw |= token.bytes.starts_with(b"!");
            let kind = if is_raw {
                kind_by_look(token)
            } else {
                self.builder
                    .next_kind()
                    .ok_or_else(|| token.error(format!("{opcode} has too many operands")))?
            };
            self.operand(kind, token)?;
        }
        let is_debug = self.builder.set().is_some_and(|set| set != ExtInstSet::OpenClStd);
        match self.builder.missing() {
            Some(kind) if !is_raw && !is_debug => {
                Err(name.error(format!("{opcode} lacks a {} operand", kind.name())))
            }
            _ => self.builder.end(name),
        }
    }

    fn operand(&mut self, kind: OperandKind, token: Token<'a>) -> Result<(), Error> {
        let text = token.text();
        let integer =
            || numbers::parse_integer(text.strip_prefix('!').unwrap_or(text), 32).map(|value| value as u32);
        let word = match (kind, kind.category()) {
            (_, Category::Id) => Some(self.id(token)?),
            (OperandKind::LiteralString, _) => {
                self.builder.push_string(&unescape(&self.lexer.quoted(token)?));
                return Ok(());
            }
            (OperandKind::LiteralContextDependentNumber, _) => {
                let ty = self.builder.literal_type();
                let ty =
                    ty.ok_or_else(|| token.error("a literal needs an integer or floating-point type"))?;
                let words =
                    numbers::parse(text, ty).ok_or_else(|| token.expected("a number that fits its type"))?;
                self.builder.words.extend(words);
                return Ok(());
            }
            (OperandKind::LiteralFloat, _) => text.parse().ok().map(f32::to_bits),
            _ => self.builder.named_value(kind, text).or_else(integer),
        };
        self.builder.push(Some(kind), word.ok_or_else(|| token.expected(kind.name()))?);
        Ok(())
    }
}

fn kind_by_look(token: Token) -> OperandKind {
    match token.bytes {
        [b'%', ..] => OperandKind::IdRef,
        [b'"', ..] => OperandKind::LiteralString,
        _ => OperandKind::LiteralInteger,
    }
}

/// A backslash stands for the byte after it.
fn unescape(quoted: &[u8]) -> Vec<u8> {
    let mut bytes = quoted.iter().copied();
    std::iter::from_fn(|| bytes.next().and_then(|byte| if byte == b'\\' { bytes.next() } else { Some(byte) }))
        .collect()
}
