//! One function as an object file would hold it: its final words, and relocations for those that the linker must
//! patch.

use bitflags::bitflags;
use bstr::ByteSlice;
use llspv_grammar::{Decoration, Opcode, OperandKind, first_word};
use llspv_ir::{Const, Decorated, Pos, Strings, Type};
use rustc_hash::FxHashSet;

use super::debug::Mark;
use super::decorations::may_repeat;
use super::known_ids::KnownIds;
use super::word::{Word, decorating_opcode, literals, string_bytes};

bitflags! {
    /// What a function does that matters to the kernels that reach it.
    #[derive(Clone, Copy, PartialEq, Eq, Default)]
    pub struct Traits: u8 {
        const PRODUCT = 1;
        const SUM = 1 << 1;
        /// It has a product or a sum that must not be fused.
        const STRICT = 1 << 3;
        /// A kernel that reaches all three gets `ContractionOff`. An import or an indirect call is assumed to have
        /// them all.
        const MAY_BE_WRONGLY_FUSED = Self::PRODUCT.bits() | Self::SUM.bits() | Self::STRICT.bits();
        const USES_VARIABLES = 1 << 2;
    }
}

#[derive(Clone, Default)]
pub struct Code {
    pub instructions: Part,
    pub names: Part,
    pub annotations: Part,
    /// The element type and length of each variable that is allocated with a count.
    pub arrays: Vec<(Type, Const)>,
    pub local_count: u32,
    pub traits: Traits,
}

impl Code {
    /// A copy, for which the longest buffer is moved rather than copied.
    pub fn detach(&mut self) -> Self {
        let words = std::mem::take(&mut self.instructions.words);
        let mut copy = self.clone();
        copy.instructions.words = words;
        copy
    }
}

/// What a function adds to one section of the module.
#[derive(Clone, Default)]
pub struct Part {
    pub words: Vec<Unlinked>,
    pub holes: Vec<Hole>,
    /// What the linker writes itself, each with the index of the word that it starts at.
    pub splices: Vec<(usize, Splice)>,
}

/// A word that is final, or one of the function's own ids, which count from zero.
#[derive(Clone, Copy)]
pub struct Unlinked {
    value: u32,
    /// All ones for such an id, so that linking needs no branch.
    local_mask: u32,
}

impl Unlinked {
    #[inline(always)]
    fn fixed(value: u32) -> Self {
        Self { value, local_mask: 0 }
    }

    #[inline(always)]
    pub fn linked(self, first_local: u32) -> u32 {
        self.value + (first_local & self.local_mask)
    }
}

/// A relocation: a word that only the linker knows, or a requirement (such as a capability) that takes no word.
#[derive(Clone, Copy)]
pub struct Hole {
    pub index: u32,
    pub word: Word,
    pub pos: Pos,
}

#[derive(Clone, Copy)]
pub enum Splice {
    Mark(Mark),
    /// An instruction whose length does not fit in its first word.
    Long {
        opcode: Opcode,
        len: usize,
        pos: Pos,
    },
}

/// The opcodes and enumerants whose needs a thread has passed to the linker. The linker takes functions in
/// order, and must be told of each just once.
#[derive(Default)]
pub struct Reported {
    opcodes: Vec<bool>,
    enumerants: FxHashSet<(OperandKind, u32)>,
    /// Nearly all enumerants are decorations, and most of those are the same as the last.
    last_enumerant: Option<(OperandKind, u32)>,
}

impl Reported {
    #[inline]
    fn is_new(&mut self, opcode: Opcode) -> bool {
        self.opcodes.get(opcode as usize) != Some(&true) && self.add(opcode)
    }

    #[inline]
    fn is_new_enumerant(&mut self, enumerant: (OperandKind, u32)) -> bool {
        self.last_enumerant.replace(enumerant) != Some(enumerant) && self.enumerants.insert(enumerant)
    }

    #[cold]
    fn add(&mut self, opcode: Opcode) -> bool {
        self.opcodes.resize(self.opcodes.len().max(opcode as usize + 1), false);
        !std::mem::replace(&mut self.opcodes[opcode as usize], true)
    }
}

/// Where and how the instructions being written are recorded.
struct Context<'a> {
    strings: &'a Strings,
    known: &'a KnownIds,
    reported: &'a mut Reported,
    pos: Pos,
}

impl Part {
    fn clear(&mut self) {
        self.words.clear();
        self.holes.clear();
        self.splices.clear();
    }

    /// Starts an instruction, and gives the index of its first word.
    #[inline(always)]
    fn open(&mut self) -> usize {
        self.words.push(Unlinked::fixed(0));
        self.words.len() - 1
    }

    #[inline(always)]
    fn push(&mut self, word: Word, cx: &mut Context) {
        let value = match word {
            Word::String(_) | Word::Needs(_) | Word::NeedsVersion(_) => return self.push_rare(word, cx),
            Word::Local(value) => return self.words.push(Unlinked { value, local_mask: u32::MAX }),
            Word::Raw(raw) => raw,
            Word::Enumerant(kind, value) if !cx.reported.is_new_enumerant((kind, value)) => value,
            _ => cx.known.get(word).unwrap_or_else(|| {
                self.leave_hole(word, cx.pos);
                0
            }),
        };
        self.words.push(Unlinked::fixed(value));
    }

    #[inline(never)]
    fn push_rare(&mut self, word: Word, cx: &mut Context) {
        match word {
            Word::String(text) if let Ok(bytes) = string_bytes(cx.strings, text) => self.push_string(bytes),
            // The linker records the requirement, or reports a string that SPIR-V cannot hold.
            _ => self.leave_hole(word, cx.pos),
        }
    }

    fn push_string(&mut self, text: &[u8]) {
        self.words.extend(llspv_grammar::string_words(text).map(Unlinked::fixed));
    }

    #[cold]
    #[inline(never)]
    fn leave_hole(&mut self, word: Word, pos: Pos) {
        self.holes.push(Hole { index: self.words.len() as u32, word, pos });
    }

    /// An opcode's requirements are recorded after those of its operands, which may already have declared one of
    /// the capabilities that enable it.
    #[inline(always)]
    fn close(&mut self, opcode: Opcode, start: usize, cx: &mut Context) {
        if cx.reported.is_new(opcode) {
            self.leave_hole(Word::NeedsOpcode(opcode), cx.pos);
        }
        let len = self.words.len() - start;
        match first_word(opcode, len) {
            Some(first) => self.words[start].value = first,
            None => self.splices.push((start, Splice::Long { opcode, len, pos: cx.pos })),
        }
    }
}

/// Makes the [`Code`] of one function.
pub struct Assembler<'a> {
    code: Code,
    cx: Context<'a>,
    /// The instruction that takes the words now pushed, and the index of its first.
    open: Option<(Opcode, usize)>,
    /// The decorations so far, if one might come again.
    decorated: Option<FxHashSet<(Word, Decoration, Option<Word>)>>,
}

impl<'a> Assembler<'a> {
    /// Writes into the buffers of `code`, an earlier function's.
    pub fn new(
        strings: &'a Strings,
        known: &'a KnownIds,
        reported: &'a mut Reported,
        mut code: Code,
    ) -> Self {
        [&mut code.instructions, &mut code.names, &mut code.annotations].into_iter().for_each(Part::clear);
        Self {
            code,
            cx: Context { strings, known, reported, pos: Pos::UNKNOWN },
            open: None,
            decorated: None,
        }
    }

    pub fn finish(mut self) -> Code {
        self.close();
        self.code
    }

    /// Ends the instruction under way. Those that follow came from `pos` in the input.
    #[inline(always)]
    pub fn move_to(&mut self, pos: Pos) {
        self.close();
        self.cx.pos = pos;
    }

    #[inline(always)]
    fn close(&mut self) {
        if let Some((opcode, start)) = self.open.take() {
            self.code.instructions.close(opcode, start, &mut self.cx);
        }
    }

    /// Starts an instruction, which takes the words that are pushed until the next starts.
    #[inline(always)]
    pub fn begin(&mut self, opcode: Opcode) {
        self.close();
        self.open = Some((opcode, self.code.instructions.open()));
    }

    /// As [`begin`](Self::begin), with the first words.
    pub fn start(&mut self, opcode: Opcode, words: &[Word]) {
        self.begin(opcode);
        words.iter().for_each(|&word| self.push(word));
    }

    /// Makes room for about so many instructions.
    pub fn reserve(&mut self, instructions: usize) {
        self.code.instructions.words.reserve(6 * instructions);
    }

    #[inline(always)]
    pub fn push(&mut self, word: Word) {
        self.code.instructions.push(word, &mut self.cx);
    }

    #[inline(always)]
    pub fn push_literals<const N: usize>(&mut self, literals: [u32; N]) {
        self.code.instructions.words.extend_from_slice(&literals.map(Unlinked::fixed));
    }

    #[inline]
    pub fn mark(&mut self, mark: Mark) {
        self.close();
        let part = &mut self.code.instructions;
        part.splices.push((part.words.len(), Splice::Mark(mark)));
    }

    #[inline]
    pub fn name(&mut self, target: Word, name: &[u8]) {
        if !name.is_empty() {
            self.add_name(target, name);
        }
    }

    fn add_name(&mut self, target: Word, name: &[u8]) {
        let (part, cx) = (&mut self.code.names, &mut self.cx);
        let start = part.open();
        part.push(target, cx);
        part.push_string(name.to_str_lossy().as_bytes());
        part.close(Opcode::Name, start, cx);
    }

    /// Metadata may state a decoration that a flag or an attribute makes too. The first then counts.
    pub fn skip_repeated_decorations(&mut self) {
        self.decorated = Some(FxHashSet::default());
    }

    #[inline]
    pub fn decorate(&mut self, target: Word, kind: Decoration, operands: &[Word]) {
        if let Some(decorated) = &mut self.decorated
            && !decorated.insert((target, kind, operands.first().copied().filter(|_| may_repeat(kind))))
        {
            return;
        }
        let (part, cx) = (&mut self.code.annotations, &mut self.cx);
        let start = part.open();
        part.push(target, cx);
        part.push(Word::Enumerant(OperandKind::Decoration, kind as u32), cx);
        operands.iter().for_each(|&word| part.push(word, cx));
        part.close(decorating_opcode(operands), start, cx);
    }

    pub fn decorate_with(&mut self, target: Word, decorated: &Decorated) {
        self.decorate(target, decorated.kind, &literals(decorated.kind.entry(), &decorated.operands));
    }
}
