//! One function as an object file would hold it: its final words, and relocations for those that the linker must
//! patch.

use std::ops::Range;

use bitflags::bitflags;
use llspv_grammar::Opcode;
use llspv_ir::{Const, Pos, Type};

use super::debug::Mark;
use super::word::Word;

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
    /// Each is an [`Unlinked`].
    pub words: Vec<u32>,
    pub holes: Vec<Hole>,
    /// What the linker writes itself, each with the index of the word that it starts at.
    pub splices: Vec<(usize, Splice)>,
}

/// A word that is final, one of the function's own ids, or the place of a [`Hole`].
///
/// The last two take a range of numbers that few literals are in. A literal that is in it is left to the linker, as a hole.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Unlinked(pub u32);

impl Unlinked {
    /// No id is zero.
    pub const NO_ID: Self = Self(0);
    pub const HOLE: Self = Self(Self::LOCALS.end);
    const LOCALS: Range<u32> = 0x8000_0000..0xc000_0000;

    /// The function's own ids count from zero.
    #[inline(always)]
    pub fn local(number: u32) -> Self {
        Self(Self::LOCALS.start + number)
    }

    #[inline(always)]
    pub fn as_local(self) -> Word {
        Word::Local(self.0 - Self::LOCALS.start)
    }

    #[inline(always)]
    pub fn literal(word: u32) -> Option<Self> {
        (!(Self::LOCALS.start..=Self::HOLE.0).contains(&word)).then_some(Self(word))
    }
}

/// Makes a function's own ids count from `first`.
pub fn move_locals(words: &mut [u32], first: u32) {
    let distance = first.wrapping_sub(Unlinked::LOCALS.start);
    for word in words {
        *word = word.wrapping_add(if Unlinked::LOCALS.contains(word) { distance } else { 0 });
    }
}

/// A relocation: a word that only the linker knows, or a requirement (such as a capability) that takes no word.
#[derive(Clone, Copy)]
pub struct Hole {
    /// How many words had been written. Its place, if it has one, is the next that is unfilled.
    pub after: u32,
    pub word: Word,
    pub pos: Pos,
}

impl Hole {
    pub fn fill(self, words: &mut [u32], value: u32) {
        let place = words[self.after as usize..].iter_mut().find(|word| **word == Unlinked::HOLE.0);
        *place.expect("a hole that has a value has a place") = value;
    }
}

#[derive(Clone, Copy)]
pub enum Splice {
    Mark(Mark),
    /// An instruction whose length does not fit in its first word, or makes that look like a local id.
    Long {
        opcode: Opcode,
        len: usize,
        pos: Pos,
    },
}
