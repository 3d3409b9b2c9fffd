//! Collects the words of a module as text is read, and knows which operand comes next.

use super::lexer::Token;
use crate::walk::{Expected, NumberType};
use crate::{Error, ExtInstSet, Instruction, Opcode, OperandKind, Walker, first_word, push_string};

pub struct Builder {
    pub words: Vec<u32>,
    walker: Walker,
    opcode: Opcode,
    start: usize,
    expected: Expected,
}

impl Builder {
    pub fn new(header: Vec<u32>) -> Self {
        Self {
            words: header,
            walker: Walker::default(),
            opcode: Opcode::Nop,
            start: 0,
            expected: Expected::new(&[]),
        }
    }

    /// Opens an instruction. The caller pushes its result type and id straight onto `words`.
    pub fn begin(&mut self, opcode: Opcode) {
        (self.opcode, self.start) = (opcode, self.words.len());
        self.words.push(0);
        self.expected = Expected::new(opcode.operands());
    }

    fn instruction<'a>(words: &'a [u32], opcode: Opcode, offset: usize) -> Instruction<'a> {
        let (result_type, result, operands) = match (opcode.result_words(), &words[offset + 1..]) {
            (1, [result, operands @ ..]) => (0, *result, operands),
            (2, [result_type, result, operands @ ..]) => (*result_type, *result, operands),
            (_, operands) => (0, 0, operands),
        };
        Instruction { offset, opcode, result_type, result, operands }
    }

    pub fn literal_type(&self) -> Option<NumberType> {
        self.walker.literal_type(&Self::instruction(&self.words, self.opcode, self.start))
    }

    pub fn set(&self) -> Option<ExtInstSet> {
        self.walker.set(&Self::instruction(&self.words, self.opcode, self.start))
    }

    pub fn next_kind(&mut self) -> Option<OperandKind> {
        self.expected.next()
    }

    pub fn missing(&self) -> Option<OperandKind> {
        self.expected.missing()
    }

    /// Appends an operand of the kind that [`next_kind`](Self::next_kind) gave.
    pub fn push(&mut self, kind: Option<OperandKind>, word: u32) {
        self.words.push(word);
        if let Some(kind) = kind {
            self.expected.saw(kind, word, self.set());
        }
    }

    pub fn push_string(&mut self, text: &[u8]) {
        push_string(&mut self.words, text);
    }

    /// The value of a name, or of names joined by `|`, as an operand of this kind.
    pub fn named_value(&self, kind: OperandKind, name: &str) -> Option<u32> {
        match kind {
            OperandKind::LiteralExtInstInteger => Some(self.set()?.instruction_named(name)?.value()),
            OperandKind::LiteralSpecConstantOpInteger => Some(Opcode::from_name(name)? as u32),
            _ => name.split('|').try_fold(0, |mask, name| Some(mask | kind.enumerant_named(name)?.value())),
        }
    }

    pub fn end(&mut self, opcode: Token) -> Result<(), Error> {
        self.words[self.start] = first_word(self.opcode, self.words.len() - self.start)
            .ok_or_else(|| opcode.error("this instruction is longer than 65,535 words"))?;
        self.walker.record(&Self::instruction(&self.words, self.opcode, self.start));
        Ok(())
    }
}
