//! Look-ups in the generated grammar tables.

use crate::generated::tables::*;
use crate::{Capability, Class, Extension, Opcode, OpenClStd, OperandKind, Version};
use std::ops::Range;

/// The start and length of a run in one of the tables.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Span(pub u16, pub u16);

impl Span {
    pub(crate) fn range(self) -> Range<usize> {
        usize::from(self.0)..usize::from(self.0) + usize::from(self.1)
    }

    pub(crate) fn text(self) -> &'static str {
        &TEXT[self.range()]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Category {
    Id,
    Literal,
    /// One enumerant, then its parameters.
    Value,
    /// A set of bits, then the parameters of each from the lowest up.
    Mask,
    Pair,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Quantifier {
    One,
    Optional,
    /// Repeats to the end of the instruction, perhaps not at all.
    Any,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Operand {
    pub kind: OperandKind,
    pub quantifier: Quantifier,
}

/// What the grammar says of an instruction or an enumerant.
#[derive(Debug)]
pub struct Entry {
    pub(crate) value: u32,
    pub(crate) name: Span,
    pub(crate) operands: Span,
    pub(crate) capabilities: Span,
    pub(crate) extensions: Span,
    pub(crate) version: Option<Version>,
    pub(crate) class: Class,
}

impl Entry {
    pub fn value(&self) -> u32 {
        self.value
    }

    pub fn name(&self) -> &'static str {
        self.name.text()
    }

    /// The operands that follow an enumerant, or an instruction's result type and id.
    pub fn parameters(&self) -> &'static [Operand] {
        &OPERANDS[self.operands.range()]
    }

    /// Any one of these enables the entry. For a capability, these are the ones that it implies.
    pub fn capabilities(&self) -> &'static [Capability] {
        &CAPABILITY_LISTS[self.capabilities.range()]
    }

    /// Any one of these makes the entry available before [`version`](Self::version).
    pub fn extensions(&self) -> &'static [Extension] {
        &EXTENSION_LISTS[self.extensions.range()]
    }

    /// The first version with the entry in its core, if any has it.
    pub fn version(&self) -> Option<Version> {
        self.version
    }
}

/// The instructions of one set, or the enumerants of one operand kind.
#[derive(Clone, Copy)]
pub(crate) struct Table {
    /// Part of `ENTRIES`, in order of value.
    pub entries: Span,
    /// Part of `NAMES`, in order of name.
    pub names: Span,
}

impl Table {
    pub(crate) fn instruction_set(index: usize) -> Table {
        INSTRUCTION_SETS[index]
    }

    pub(crate) fn entries(self) -> &'static [Entry] {
        &ENTRIES[self.entries.range()]
    }

    /// The entry's index among the entries of all tables.
    pub(crate) fn row(self, value: u32) -> Option<usize> {
        let entries = self.entries();
        // The common values are numbered densely from zero.
        let index = match entries.get(value as usize) {
            Some(entry) if entry.value == value => value as usize,
            _ => entries.binary_search_by_key(&value, Entry::value).ok()?,
        };
        Some(usize::from(self.entries.0) + index)
    }

    pub(crate) fn by_value(self, value: u32) -> Option<&'static Entry> {
        Some(&ENTRIES[self.row(value)?])
    }

    pub(crate) fn by_name(self, name: &str) -> Option<&'static Entry> {
        let is_core_set = self.names.0 == 0 && self.names.1 != 0;
        let name = name.strip_prefix("Op").filter(|_| is_core_set).unwrap_or(name);
        let names = &NAMES[self.names.range()];
        let index = names.binary_search_by_key(&name, |(name, _)| name.text()).ok()?;
        Some(&ENTRIES[usize::from(names[index].1)])
    }
}

impl Opcode {
    #[inline]
    pub(crate) fn row(self) -> usize {
        usize::from(OPCODE_ROWS[self as usize])
    }

    /// The name without its `Op`.
    pub fn short_name(self) -> &'static str {
        &ENTRIES[self.row()].name()["Op".len()..]
    }

    /// The operands after the result type and id.
    #[inline]
    pub fn operands(self) -> &'static [Operand] {
        ENTRIES[self.row()].parameters()
    }

    /// [`from_word`](Self::from_word) and [`result_words`](Self::result_words) without a search.
    #[inline]
    pub(crate) fn decode(word: u16) -> Option<(Self, u8)> {
        static BY_WORD: [Option<(Opcode, u8)>; OPCODE_ROWS.len()] = {
            let (mut by_word, mut row) = ([None; _], 0);
            while row < OPCODES.len() {
                by_word[OPCODES[row].0 as usize] = Some(OPCODES[row]);
                row += 1;
            }
            by_word
        };
        *BY_WORD.get(usize::from(word))?
    }

    /// 1 for a result id alone, and 2 for a result type and id.
    #[inline]
    pub(crate) fn result_words(self) -> u8 {
        Self::decode(self as u16).map_or(0, |(_, words)| words)
    }

    #[inline]
    pub fn has_result(self) -> bool {
        self.result_words() > 0
    }

    #[inline]
    pub fn has_result_type(self) -> bool {
        self.result_words() > 1
    }

    #[inline]
    pub fn class(self) -> Class {
        ENTRIES[self.row()].class
    }
}

impl OpenClStd {
    pub fn operands(self) -> &'static [Operand] {
        self.entry().parameters()
    }
}

impl OperandKind {
    pub fn name(self) -> &'static str {
        KINDS[self as usize].0.text()
    }

    #[inline]
    pub fn category(self) -> Category {
        KINDS[self as usize].1
    }

    pub(crate) fn table(self) -> Table {
        KINDS[self as usize].2
    }

    /// The enumerant with this value; for a mask, that is a single bit or zero.
    pub fn enumerant(self, value: u32) -> Option<&'static Entry> {
        self.table().by_value(value)
    }

    pub fn enumerant_named(self, name: &str) -> Option<&'static Entry> {
        self.table().by_name(name)
    }

    /// The enumerant values in an operand's word: a mask's bits from the lowest up, or else the word itself.
    pub fn values_in(self, word: u32) -> impl Iterator<Item = u32> {
        let is_mask = self.category() == Category::Mask;
        let mut rest = Some(word).filter(|&word| word != 0 || !is_mask);
        std::iter::from_fn(move || {
            let word = rest?;
            let value = if is_mask { word & word.wrapping_neg() } else { word };
            rest = Some(word ^ value).filter(|&rest| rest != 0);
            Some(value)
        })
    }
}

impl crate::OpenClStd {
    /// Whether its operands are so many ids and nothing else, as those of most are.
    #[inline]
    pub fn takes_just_ids(self, count: usize) -> bool {
        let is_id =
            |operand: &Operand| operand.kind == OperandKind::IdRef && operand.quantifier == Quantifier::One;
        self.operands().len() == count && self.operands().iter().all(is_id)
    }
}
