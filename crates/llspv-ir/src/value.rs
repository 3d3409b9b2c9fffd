//! An operand, in 32 bits.

use std::num::NonZeroU32;

use smallvec::SmallVec;

use crate::{Block, Const, Inst};

/// An operand: an instruction's result, a constant or a block, in 32 bits.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Value(NonZeroU32);

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum ValueKind {
    Inst(Inst),
    Const(Const),
    Block(Block),
}

/// A copy of an instruction's operands, for use while its body changes.
pub type Operands = SmallVec<[Value; 8]>;

impl Value {
    /// The first number of each kind. Instructions are lowest, so a bounds check also shows that a value is one.
    const INSTS: u32 = 1;
    const BLOCKS: u32 = 1 << 30;
    const CONSTS: u32 = 1 << 31;

    #[inline(always)]
    pub fn kind(self) -> ValueKind {
        match self.0.get() {
            number @ ..Self::BLOCKS => ValueKind::Inst(Inst::new((number - Self::INSTS) as usize)),
            number @ Self::CONSTS.. => ValueKind::Const(Const::new((number - Self::CONSTS) as usize)),
            number => ValueKind::Block(Block::new((number - Self::BLOCKS) as usize)),
        }
    }

    /// Its entry in a table that is indexed by instruction; `None` for a constant or a block.
    #[inline(always)]
    pub fn entry_in<T>(self, table: &[T]) -> Option<&T> {
        table.get((self.0.get() - Self::INSTS) as usize)
    }

    #[inline(always)]
    pub fn as_inst(self) -> Option<Inst> {
        if let ValueKind::Inst(inst) = self.kind() { Some(inst) } else { None }
    }

    #[inline(always)]
    pub fn as_const(self) -> Option<Const> {
        if let ValueKind::Const(constant) = self.kind() { Some(constant) } else { None }
    }

    #[inline(always)]
    pub fn as_block(self) -> Option<Block> {
        if let ValueKind::Block(block) = self.kind() { Some(block) } else { None }
    }

    #[inline(always)]
    fn numbered(number: u32) -> Self {
        Self(NonZeroU32::new(number).expect("no kind starts at zero"))
    }
}

impl From<Inst> for Value {
    #[inline]
    fn from(inst: Inst) -> Self {
        Self::numbered(Self::INSTS + inst.index() as u32)
    }
}

impl From<Const> for Value {
    #[inline]
    fn from(constant: Const) -> Self {
        Self::numbered(Self::CONSTS | constant.index() as u32)
    }
}

impl From<Block> for Value {
    #[inline]
    fn from(block: Block) -> Self {
        Self::numbered(Self::BLOCKS | block.index() as u32)
    }
}

impl std::fmt::Debug for Value {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.kind().fmt(f)
    }
}
