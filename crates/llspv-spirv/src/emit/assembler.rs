//! Makes the [`Code`] of one function, an instruction or a word at a time.

use bstr::ByteSlice;
use llspv_grammar::{Decoration, Opcode, OperandKind, first_word};
use llspv_ir::{Decorated, Pos, Strings};
use rustc_hash::FxHashSet;

use super::code::{Code, Hole, Part, Splice, Unlinked};
use super::debug::Mark;
use super::decorations::may_repeat;
use super::known_ids::KnownIds;
use super::word::{Word, decorating_opcode, literals, string_bytes};

/// The opcodes and enumerants whose needs a thread has passed to the linker. The linker takes functions in
/// order, and must be told of each just once.
pub struct Reported {
    /// A bit for each opcode.
    opcodes: [u64; (u16::MAX as usize).div_ceil(64)],
    enumerants: FxHashSet<(OperandKind, u32)>,
    /// Nearly all enumerants are decorations, and most of those are the same as the last.
    last_enumerant: Option<(OperandKind, u32)>,
}

impl Default for Reported {
    fn default() -> Self {
        Self { opcodes: [0; _], enumerants: FxHashSet::default(), last_enumerant: None }
    }
}

impl Reported {
    #[inline(always)]
    fn is_new(&mut self, opcode: Opcode) -> bool {
        let (word, bit) = (&mut self.opcodes[opcode as usize / 64], 1 << (opcode as usize % 64));
        let is_new = *word & bit == 0;
        if is_new {
            *word |= bit;
        }
        is_new
    }

    #[inline]
    fn is_new_enumerant(&mut self, enumerant: (OperandKind, u32)) -> bool {
        self.last_enumerant.replace(enumerant) != Some(enumerant) && self.enumerants.insert(enumerant)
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
        self.words.push(0);
        self.words.len() - 1
    }

    /// What stands for a `word` that is one word, which must be written before any other that this gives.
    #[inline(always)]
    fn unlinked(&mut self, word: Word, cx: &mut Context) -> Unlinked {
        let known = match word {
            Word::Local(number) => Some(Unlinked::local(number)),
            Word::Raw(raw) => Unlinked::literal(raw),
            Word::Enumerant(kind, value) => {
                Unlinked::literal(value).filter(|_| !cx.reported.is_new_enumerant((kind, value)))
            }
            _ => cx.known.get(word).map(Unlinked),
        };
        known.unwrap_or_else(|| self.leave_hole(word, cx.pos))
    }

    #[inline(always)]
    fn push(&mut self, word: Word, cx: &mut Context) {
        if let Word::String(_) | Word::Needs(_) | Word::NeedsVersion(_) = word {
            return self.push_rare(word, cx);
        }
        let Unlinked(word) = self.unlinked(word, cx);
        self.words.push(word);
    }

    #[inline(never)]
    fn push_rare(&mut self, word: Word, cx: &mut Context) {
        match word {
            Word::String(text) if let Ok(bytes) = string_bytes(cx.strings, text) => {
                self.push_string(bytes, cx)
            }
            // The linker records the requirement, or reports a string that SPIR-V cannot hold.
            _ => _ = self.leave_hole(word, cx.pos),
        }
    }

    fn push_string(&mut self, text: &[u8], cx: &mut Context) {
        llspv_grammar::string_words(text).for_each(|word| self.push(Word::Raw(word), cx));
    }

    #[cold]
    #[inline(never)]
    fn leave_hole(&mut self, word: Word, pos: Pos) -> Unlinked {
        self.holes.push(Hole { after: self.words.len() as u32, word, pos });
        Unlinked::HOLE
    }

    /// An opcode's requirements are recorded after those of its operands, which may already have declared one of
    /// the capabilities that enable it.
    #[inline(always)]
    fn report(&mut self, opcode: Opcode, cx: &mut Context) {
        if cx.reported.is_new(opcode) {
            self.leave_hole(Word::NeedsOpcode(opcode), cx.pos);
        }
    }

    #[inline(always)]
    fn close(&mut self, opcode: Opcode, start: usize, cx: &mut Context) {
        self.report(opcode, cx);
        let len = self.words.len() - start;
        match first_word(opcode, len).and_then(Unlinked::literal) {
            Some(Unlinked(first)) => self.words[start] = first,
            None => self.splices.push((start, Splice::Long { opcode, len, pos: cx.pos })),
        }
    }

    /// Writes a whole instruction.
    #[inline(always)]
    fn write<const N: usize>(&mut self, opcode: Opcode, operands: [Unlinked; N], cx: &mut Context) {
        let first = first_word(opcode, 1 + N).expect("an array of operands is short");
        self.words.extend(std::iter::once(first).chain(operands.iter().map(|operand| operand.0)));
        self.report(opcode, cx);
    }
}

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

    /// Ends the instruction under way.
    #[inline(always)]
    pub fn close(&mut self) {
        if let Some((opcode, start)) = self.open {
            self.open = None;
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
    pub fn push_unlinked(&mut self, Unlinked(word): Unlinked) {
        self.code.instructions.words.push(word);
    }

    /// What stands for a `word` of the next instruction to be [written](Self::write). None may be under way.
    #[inline(always)]
    pub fn unlinked(&mut self, word: Word) -> Unlinked {
        self.code.instructions.unlinked(word, &mut self.cx)
    }

    /// Writes a whole instruction, which is quicker than a word at a time.
    #[inline(always)]
    pub fn write<const N: usize>(&mut self, opcode: Opcode, operands: [Unlinked; N]) {
        debug_assert!(self.open.is_none(), "an instruction is under way");
        self.code.instructions.write(opcode, operands, &mut self.cx);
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
        part.push_string(name.to_str_lossy().as_bytes(), cx);
        part.close(Opcode::Name, start, cx);
    }

    /// Metadata may state a decoration that a flag or an attribute makes too. The first then counts.
    pub fn skip_repeated_decorations(&mut self) {
        self.decorated = Some(FxHashSet::default());
    }

    /// As [`decorate`](Self::decorate), with one literal.
    #[inline(always)]
    pub fn decorate_with_number(&mut self, target: Word, kind: Decoration, number: u32) {
        if self.decorated.is_some() {
            return self.decorate(target, kind, &[Word::Raw(number)]);
        }
        let (part, cx) = (&mut self.code.annotations, &mut self.cx);
        let kind = Word::Enumerant(OperandKind::Decoration, kind as u32);
        let operands =
            [part.unlinked(target, cx), part.unlinked(kind, cx), part.unlinked(Word::Raw(number), cx)];
        part.write(Opcode::Decorate, operands, cx);
    }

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
