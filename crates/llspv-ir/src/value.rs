//! An operand, in 32 bits.

use std::num::NonZeroU32;

use smallvec::SmallVec;

use crate::{Block, Const, Inst};

/// An operand: an instruction's result, a constant or a block, in 32 bits.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Value(NonZeroU32);

/// Its discriminants are a [`Value`]'s tags, so that one becomes the other with no arithmetic.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[repr(u32)]
pub enum ValueKind {
    Inst(Inst) = Value::INST,
    Const(Const) = Value::CONST,
    Block(Block) = Value::BLOCK,
}

/// A copy of an instruction's operands, for use while its body changes.
pub type Operands = SmallVec<[Value; 8]>;

impl Value {
    const INST: u32 = 1;
    const CONST: u32 = 2;
    const BLOCK: u32 = 3;

    #[inline]
    fn tagged(index: usize, tag: u32) -> Self {
        Self(NonZeroU32::new((index as u32) << 2 | tag).expect("no tag is zero"))
    }

    #[inline]
    fn untagged<Id: From<usize>>(self, tag: u32) -> Option<Id> {
        (self.0.get() & 3 == tag).then(|| Id::from(self.0.get() as usize >> 2))
    }

    #[inline(always)]
    pub fn kind(self) -> ValueKind {
        let index = self.0.get() as usize >> 2;
        match self.0.get() & 3 {
            Self::INST => ValueKind::Inst(index.into()),
            Self::CONST => ValueKind::Const(index.into()),
            Self::BLOCK => ValueKind::Block(index.into()),
            _ => unreachable!("no tag is zero"),
        }
    }

    #[inline]
    pub fn as_inst(self) -> Option<Inst> {
        self.untagged(Self::INST)
    }

    #[inline]
    pub fn as_const(self) -> Option<Const> {
        self.untagged(Self::CONST)
    }

    #[inline]
    pub fn as_block(self) -> Option<Block> {
        self.untagged(Self::BLOCK)
    }
}

impl From<Inst> for Value {
    #[inline]
    fn from(inst: Inst) -> Self {
        Self::tagged(inst.index(), Self::INST)
    }
}

impl From<Const> for Value {
    #[inline]
    fn from(constant: Const) -> Self {
        Self::tagged(constant.index(), Self::CONST)
    }
}

impl From<Block> for Value {
    #[inline]
    fn from(block: Block) -> Self {
        Self::tagged(block.index(), Self::BLOCK)
    }
}

impl std::fmt::Debug for Value {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.kind().fmt(f)
    }
}
