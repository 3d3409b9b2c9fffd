//! Writes SPIRV-Tools' assembly. A word that the grammar cannot explain is written raw, as `!word`.

use super::names::Names;
use super::numbers;
use crate::{Category, Error, Header, Instruction, Opcode, OperandKind, Walker, instructions, split_string};

/// The column at which opcodes line up.
const INDENT: usize = 15;

/// Writes assembly that `spirv-as` accepts.
pub fn to_spvasm(module: &[u32]) -> Result<Vec<u8>, Error> {
    let Header { version, generator, bound } = Header::parse(module)?;
    let header =
        format!("; SPIR-V\n; Version: {version}\n; Generator: {generator:#010x}\n; Bound: {bound}\n");
    let mut out = header.into_bytes();
    let mut printer = Printer { names: Names::of(module), walker: Walker::default() };
    for instruction in instructions(module) {
        printer.instruction(&mut out, &instruction?)?;
        out.push(b'\n');
    }
    Ok(out)
}

/// The instruction that starts at a word, for a diagnostic. Its ids are numbers, as in messages.
pub fn disassemble_at(module: &[u32], offset: usize) -> Option<String> {
    let mut printer = Printer { names: Names::default(), walker: Walker::default() };
    let mut rest = instructions(module).map_while(Result::ok).inspect(|it| printer.walker.record(it));
    let instruction = rest.find(|instruction| instruction.offset == offset)?;
    let mut out = Vec::new();
    // An instruction that is cut short is shown as far as it goes.
    printer.instruction(&mut out, &instruction).ok();
    Some(String::from_utf8_lossy(&out).trim_start().to_owned())
}

struct Printer {
    names: Names,
    walker: Walker,
}

impl Printer {
    fn instruction(&mut self, out: &mut Vec<u8>, instruction: &Instruction) -> Result<(), Error> {
        let (opcode, names) = (instruction.opcode, &self.names);
        let result = if opcode.has_result() {
            format!("%{} = ", names.get(instruction.result))
        } else {
            String::new()
        };
        out.extend(format!("{result:>INDENT$}{opcode}").bytes());
        if opcode.has_result_type() {
            out.extend(format!(" %{}", names.get(instruction.result_type)).bytes());
        }
        let (number, set) = (self.walker.literal_type(instruction), self.walker.set(instruction));
        // After one raw word an assembler takes only ids, strings and more raw words.
        let mut is_raw = false;
        let unexplained = self.walker.walk(instruction, |kind, words| {
            let text = match (kind, kind.category()) {
                (OperandKind::LiteralString, _) => return write_string(out, words),
                (_, Category::Id) => Some(format!("%{}", names.get(words[0]))),
                _ if is_raw => None,
                (OperandKind::LiteralContextDependentNumber, _) => {
                    number.and_then(|ty| numbers::format(words, ty))
                }
                (OperandKind::LiteralExtInstInteger, _) => {
                    let entry = set.and_then(|set| set.instruction(words[0]));
                    Some(entry.map_or_else(|| words[0].to_string(), |entry| entry.name().to_owned()))
                }
                _ => word_text(kind, words[0]),
            };
            is_raw |= text.is_none();
            match text {
                Some(text) => out.extend(format!(" {text}").bytes()),
                None => write_raw(out, words),
            }
        })?;
        write_raw(out, unexplained);
        Ok(())
    }
}

fn word_text(kind: OperandKind, word: u32) -> Option<String> {
    match (kind, kind.category()) {
        (OperandKind::LiteralSpecConstantOpInteger, _) => {
            Some(Opcode::from_word(word)?.short_name().to_owned())
        }
        (OperandKind::LiteralFloat, _) => {
            Some(f32::from_bits(word)).filter(|it| it.is_normal()).map(|it| format!("{it:?}"))
        }
        (_, Category::Literal) => Some(word.to_string()),
        _ if word == 0 => Some(kind.enumerant(0)?.name().to_owned()),
        _ => {
            let names = kind.values_in(word).map(|value| Some(kind.enumerant(value)?.name()));
            Some(names.collect::<Option<Vec<_>>>()?.join("|"))
        }
    }
}

fn write_raw(out: &mut Vec<u8>, words: &[u32]) {
    words.iter().for_each(|word| out.extend(format!(" !{word}").bytes()));
}

fn write_string(out: &mut Vec<u8>, words: &[u32]) {
    out.extend(b" \"");
    for &byte in split_string(words).unwrap_or_default().0.iter() {
        if matches!(byte, b'"' | b'\\') {
            out.push(b'\\');
        }
        out.push(byte);
    }
    out.push(b'"');
}
