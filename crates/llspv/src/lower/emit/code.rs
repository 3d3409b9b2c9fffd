//! SPIR-V instructions whose ids are still symbols.

use bitflags::bitflags;
use llspv_ir::{Const, Decorated, FuncId, Literal, Md, Pos, Symbol, Type};
use llspv_spirv::{BuiltIn, Capability, Decoration, Entry, Opcode, OperandKind, Version};
use smallvec::SmallVec;

use super::debug::Mark;

/// One word of an instruction, or what stands for it.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Word {
    /// A word that is final: a literal, or an id that the linker has given.
    Raw(u32),
    /// An enumerant or a mask, which may need a capability.
    Enumerant(OperandKind, u32),
    /// A literal string, of any number of words.
    String(Symbol),
    /// No word: the instruction needs this capability.
    Needs(Capability),
    /// No word: the instruction needs this version.
    NeedsVersion(Version),
    /// An id of the function being written.
    Local(u32),
    Type(Type),
    /// A pointer type with its pointee, even where other pointers are untyped.
    TypedPointer(Type),
    /// The type of the function being written, whose `byval` and `sret` pointers are always typed.
    SignatureOf(FuncId),
    /// One of [`Code::arrays`].
    Array(u32),
    /// A private pointer to one of [`Code::arrays`].
    ArrayPointer(u32),
    Const(Const),
    Function(FuncId),
    /// The input variable for a built-in value of this type.
    BuiltIn(BuiltIn, Type),
    /// The OpenCL.std instruction set.
    OpenClStd,
    /// A list of alias scopes.
    AliasScopes(Md),
}

pub type Words = SmallVec<[Word; 8]>;

bitflags! {
    /// What a function does that matters to the kernels that reach it.
    #[derive(Clone, Copy, PartialEq, Eq, Default)]
    pub struct Traits: u8 {
        /// It has a product that must not be fused with a sum.
        const STRICT_PRODUCT = 1;
        /// It has a sum that must not be fused with a product.
        const STRICT_SUM = 1 << 1;
        const USES_VARIABLES = 1 << 2;
    }
}

/// One function, with its names and decorations among its instructions.
#[derive(Default)]
pub struct Code {
    words: Vec<Word>,
    /// Each instruction, where its words start, and where in the input it came from.
    instructions: Vec<(Opcode, u32, Pos)>,
    /// The element type and length of each variable that is allocated with a count.
    pub arrays: Vec<(Type, Const)>,
    /// What each `OpLine` in turn stands for.
    pub marks: Vec<Mark>,
    pub local_count: u32,
    pub traits: Traits,
    /// The place of the instructions being written.
    pub pos: Pos,
    packed: Vec<u32>,
}

impl Code {
    /// Code whose first `locals` local ids are taken.
    pub fn new(locals: usize) -> Self {
        let (words, instructions) = (Vec::with_capacity(6 * locals + 16), Vec::with_capacity(2 * locals + 4));
        Self { words, instructions, local_count: locals as u32, ..Self::default() }
    }

    /// Starts an instruction, which takes the words that are added until the next starts.
    #[inline]
    pub fn start(&mut self, opcode: Opcode, words: &[Word]) {
        self.instructions.push((opcode, self.words.len() as u32, self.pos));
        // For so few, a loop is quicker than a call to copy them.
        words.iter().for_each(|&word| self.words.push(word));
    }

    #[inline]
    pub fn push(&mut self, word: Word) {
        self.words.push(word);
    }

    #[inline]
    pub fn mark(&mut self, mark: Mark) {
        self.start(Opcode::Line, &[]);
        self.marks.push(mark);
    }

    pub fn new_local(&mut self) -> Word {
        self.local_count += 1;
        Word::Local(self.local_count - 1)
    }

    #[inline]
    pub fn name(&mut self, target: Word, name: &[u8]) {
        if !name.is_empty() {
            self.start(Opcode::Name, &[target]);
            self.packed.clear();
            llspv_spirv::push_string(&mut self.packed, String::from_utf8_lossy(name).as_bytes());
            self.words.extend(self.packed.iter().copied().map(Word::Raw));
        }
    }

    pub fn decorate(&mut self, target: Word, kind: Decoration, operands: &[Word]) {
        let (opcode, words) = decoration(target, kind, operands);
        self.start(opcode, &words);
    }

    pub fn decorate_with(&mut self, target: Word, decorated: &Decorated) {
        self.decorate(target, decorated.kind, &literals(decorated.kind.entry(), &decorated.operands));
    }

    pub fn instructions(&self) -> impl Iterator<Item = (Opcode, &[Word], Pos)> {
        let ends = self.instructions.iter().skip(1).map(|next| next.1 as usize).chain([self.words.len()]);
        self.instructions
            .iter()
            .zip(ends)
            .map(|(&(opcode, start, pos), end)| (opcode, &self.words[start as usize..end], pos))
    }
}

/// The instruction that decorates `target`.
pub fn decoration(target: Word, kind: Decoration, operands: &[Word]) -> (Opcode, Words) {
    let takes_ids = operands.iter().any(|word| matches!(word, Word::Const(_) | Word::AliasScopes(_)));
    let mut words = Words::from_slice(&[target, Word::Enumerant(OperandKind::Decoration, kind as u32)]);
    words.extend_from_slice(operands);
    (if takes_ids { Opcode::DecorateId } else { Opcode::Decorate }, words)
}

/// The operands of a decoration or a mode. One that is an enumerant may have needs of its own.
pub fn literals(of: &Entry, literals: &[Literal]) -> Words {
    let word = |(place, literal): (usize, &Literal)| match *literal {
        Literal::Word(word) => {
            of.parameters().get(place).map_or(Word::Raw(word), |it| Word::Enumerant(it.kind, word))
        }
        Literal::String(text) => Word::String(text),
        Literal::Constant(constant) => Word::Const(constant),
    };
    literals.iter().enumerate().map(word).collect()
}
