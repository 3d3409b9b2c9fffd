//! Splits an instruction into operands as the grammar directs.
//!
//! What comes next can depend on what came before: an enumerant brings parameters, `OpExtInst` and
//! `OpSpecConstantOp` name another instruction, and the width of a literal comes from a type.

use crate::grammar::Table;
use crate::{Category, Entry, Error, Instruction, Opcode, Operand, OperandKind, Quantifier, split_string};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

/// An extended instruction set whose grammar is in the tables.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ExtInstSet {
    OpenClStd = 1,
    OpenClDebugInfo,
    ShaderDebugInfo,
}

impl ExtInstSet {
    /// The set that `OpExtInstImport` means by `name`.
    pub fn from_name(name: &[u8]) -> Option<Self> {
        match name {
            b"OpenCL.std" => Some(Self::OpenClStd),
            b"OpenCL.DebugInfo.100" | b"SPIRV.debug" => Some(Self::OpenClDebugInfo),
            _ => name.starts_with(b"NonSemantic.Shader.DebugInfo.").then_some(Self::ShaderDebugInfo),
        }
    }

    pub fn instruction(self, number: u32) -> Option<&'static Entry> {
        Table::instruction_set(self as usize).by_value(number)
    }

    pub fn instruction_named(self, name: &str) -> Option<&'static Entry> {
        Table::instruction_set(self as usize).by_name(name)
    }
}

/// The operands that the grammar still expects, last first.
pub(crate) struct Expected(SmallVec<[Operand; 32]>);

impl Expected {
    pub fn new(operands: &[Operand]) -> Self {
        Self(operands.iter().rev().copied().collect())
    }

    fn push(&mut self, operands: &[Operand]) {
        self.0.extend(operands.iter().rev().copied());
    }

    /// The kind of the operand that is present next, never a pair.
    pub fn next(&mut self) -> Option<OperandKind> {
        use OperandKind::*;
        let operand = self.0.pop()?;
        if operand.quantifier == Quantifier::Any {
            self.0.push(operand);
        }
        let (first, second) = match operand.kind {
            // Only `OpSwitch` has this pair, and its literal is as wide as the selector.
            PairLiteralIntegerIdRef => (LiteralContextDependentNumber, IdRef),
            PairIdRefLiteralInteger => (IdRef, LiteralInteger),
            PairIdRefIdRef => (IdRef, IdRef),
            kind => return Some(kind),
        };
        self.0.push(Operand { kind: second, quantifier: Quantifier::One });
        Some(first)
    }

    /// The first operand that may not be left out.
    pub fn missing(&self) -> Option<OperandKind> {
        self.0.last().filter(|operand| operand.quantifier == Quantifier::One).map(|operand| operand.kind)
    }

    /// Takes note of an operand's first word. After a value that the grammar lacks, nothing is expected.
    pub fn saw(&mut self, kind: OperandKind, word: u32, set: Option<ExtInstSet>) {
        match (kind, kind.category()) {
            (OperandKind::LiteralExtInstInteger, _) => {
                // Producers add ids to debug instructions, so the trailing list of ids stays expected.
                if let Some(entry) = set.and_then(|set| set.instruction(word)) {
                    self.push(entry.parameters());
                }
            }
            (OperandKind::LiteralSpecConstantOpInteger, _) => {
                *self = Self::new(Opcode::from_word(word).map_or(&[], Opcode::operands));
            }
            (_, Category::Value | Category::Mask) => {
                let entries: Option<SmallVec<[_; 4]>> =
                    kind.values_in(word).map(|value| kind.enumerant(value)).collect();
                match entries {
                    Some(entries) => entries.iter().rev().for_each(|entry| self.push(entry.parameters())),
                    None if kind.has_parameters() => self.0.clear(),
                    None => {}
                }
            }
            _ => {}
        }
    }
}

impl OperandKind {
    fn has_parameters(self) -> bool {
        self.table().entries().iter().any(|entry| !entry.parameters().is_empty())
    }
}

/// Calls `visit` with the kind and words of each operand, and returns the words that the grammar does not explain.
///
/// `literal_words` is the length of a context-dependent literal, and `set` is that of an `OpExtInst`.
pub fn walk_operands<'a>(
    instruction: &Instruction<'a>,
    literal_words: usize,
    set: Option<ExtInstSet>,
    mut visit: impl FnMut(OperandKind, &'a [u32]),
) -> Result<&'a [u32], Error> {
    let lacks = |kind: OperandKind| {
        Error::at_word(instruction.offset, format!("{} lacks a {} operand", instruction.opcode, kind.name()))
    };
    let mut expected = Expected::new(instruction.opcode.operands());
    let mut words = instruction.operands;
    while let Some(&first) = words.first() {
        let Some(kind) = expected.next() else { return Ok(words) };
        let length = match kind {
            OperandKind::LiteralString => {
                words.len() - split_string(words).ok_or_else(|| lacks(kind))?.1.len()
            }
            OperandKind::LiteralContextDependentNumber => literal_words.max(1),
            _ => 1,
        };
        let (operand, rest) = words.split_at_checked(length).ok_or_else(|| lacks(kind))?;
        visit(kind, operand);
        expected.saw(kind, first, set);
        words = rest;
    }
    match expected.missing() {
        // Producers differ on how many operands a debug instruction has.
        Some(kind) if set.is_none_or(|set| set == ExtInstSet::OpenClStd) => Err(lacks(kind)),
        _ => Ok(words),
    }
}

/// How the literals of a scalar type are written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum NumberType {
    Integer { bits: u32, signed: bool },
    Float { bits: u32, encoding: Option<u32> },
}

impl NumberType {
    pub fn words(self) -> usize {
        let (Self::Integer { bits, .. } | Self::Float { bits, .. }) = self;
        bits.div_ceil(32) as usize
    }
}

/// Walks the instructions of a module in order, remembering what later ones depend on.
#[derive(Default)]
pub struct Walker {
    /// For scalar types, and for values of those types.
    numbers: FxHashMap<u32, NumberType>,
    sets: FxHashMap<u32, ExtInstSet>,
}

impl Walker {
    /// Like [`walk_operands`], for the module's next instruction.
    pub fn walk<'a>(
        &mut self,
        instruction: &Instruction<'a>,
        visit: impl FnMut(OperandKind, &'a [u32]),
    ) -> Result<&'a [u32], Error> {
        self.record(instruction);
        let literal_words = self.literal_type(instruction).map_or(1, NumberType::words);
        walk_operands(instruction, literal_words, self.set(instruction), visit)
    }

    pub(crate) fn record(&mut self, instruction: &Instruction) {
        let number = match (instruction.opcode, instruction.operands) {
            (Opcode::TypeInt, &[bits, signed]) => Some(NumberType::Integer { bits, signed: signed != 0 }),
            (Opcode::TypeFloat, [bits, encoding @ ..]) => {
                Some(NumberType::Float { bits: *bits, encoding: encoding.first().copied() })
            }
            (Opcode::ExtInstImport, name) => {
                let set = split_string(name).and_then(|(name, _)| ExtInstSet::from_name(&name));
                self.sets.extend(set.map(|set| (instruction.result, set)));
                None
            }
            _ => self.numbers.get(&instruction.result_type).copied(),
        };
        self.numbers.extend(number.map(|number| (instruction.result, number)));
    }

    pub(crate) fn literal_type(&self, instruction: &Instruction) -> Option<NumberType> {
        let typed = match instruction.opcode {
            Opcode::Switch => instruction.operands.first()?,
            _ => &instruction.result_type,
        };
        self.numbers.get(typed).copied()
    }

    pub(crate) fn set(&self, instruction: &Instruction) -> Option<ExtInstSet> {
        let is_extended = matches!(instruction.opcode, Opcode::ExtInst | Opcode::ExtInstWithForwardRefsKHR);
        self.sets.get(instruction.operands.first().filter(|_| is_extended)?).copied()
    }
}
