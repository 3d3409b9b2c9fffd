//! A function's body: its instructions, their operands, and its blocks.

use std::convert::identity;
use std::ops::{Index, IndexMut};

use crate::notes::Notes;
use crate::tables::define_id;
use crate::{Flags, FuncId, Instruction, Kinds, Md, Module, Op, Pos, TiVec, Type, Value};

define_id! {
    /// An instruction or a parameter of one body.
    Inst
}

define_id! {
    /// A basic block of one body.
    Block
}

/// The instructions and blocks of one function.
///
/// An instruction counts only while it is in a block, and a block only while it is in [`layout`](Self::layout);
/// the tables keep whatever passes have taken out.
#[derive(Clone, Default)]
pub struct Body {
    /// The blocks in order, the entry first.
    pub layout: Vec<Block>,
    /// Each block's instructions, in order.
    pub blocks: TiVec<Block, Vec<Inst>>,
    pub(crate) insts: TiVec<Inst, Instruction>,
    pub(crate) operands: Vec<Value>,
    param_count: usize,
    /// The kinds of all the instructions that were ever made.
    pub(crate) kinds: Kinds,
    /// Those of them that are or were [like a call](Kinds::CALL_LIKE). They are few, and most passes look only at them.
    pub(crate) call_like: Vec<Inst>,
    pub(crate) notes: Option<Box<Notes>>,
}

/// Enough for what passes add to most bodies, which is cheaper than to move them.
fn with_room(len: usize) -> usize {
    len + len / 8 + 2
}

impl Index<Inst> for Body {
    type Output = Instruction;

    #[inline]
    fn index(&self, inst: Inst) -> &Instruction {
        &self.insts[inst]
    }
}

impl IndexMut<Inst> for Body {
    #[inline]
    fn index_mut(&mut self, inst: Inst) -> &mut Instruction {
        &mut self.insts[inst]
    }
}

impl Body {
    /// A body with these parameters and no blocks.
    pub fn new(params: &[Type]) -> Self {
        Self::with_capacity(params, 0, 0)
    }

    pub fn with_capacity(params: &[Type], insts: usize, operands: usize) -> Self {
        let mut body = Self {
            insts: TiVec::with_capacity(with_room(params.len() + insts)),
            operands: Vec::with_capacity(with_room(operands)),
            param_count: params.len(),
            ..Self::default()
        };
        for &ty in params {
            body.add_inst(Op::Param, ty, &[]);
        }
        body
    }

    /// What stands for the body of a function that nothing will call.
    pub fn unreachable(params: &[Type]) -> Self {
        let mut body = Self::new(params);
        let (block, end) = (body.add_block(), body.add_inst(Op::Unreachable, Type::VOID, &[]));
        body.layout.push(block);
        body.blocks[block].push(end);
        body
    }

    /// Makes room for so many more blocks.
    pub fn reserve_blocks(&mut self, blocks: usize) {
        self.layout.reserve(blocks);
        self.blocks.reserve(blocks);
    }

    /// Makes room for so many more instructions.
    pub fn reserve(&mut self, insts: usize) {
        self.insts.reserve(insts);
        self.operands.reserve(2 * insts);
    }

    /// Adds a last parameter. Parameters come first among the instructions, so all others get new numbers.
    pub fn add_param(&mut self, ty: Type) -> Inst {
        let param = Inst::new(self.param_count);
        self.param_count += 1;
        if self.add_inst(Op::Param, ty, &[]) == param {
            return param;
        }
        self.insts.raw[param.index()..].rotate_right(1);
        let renumbered = |inst: Inst| if inst < param { inst } else { Inst::new(inst.index() + 1) };
        for operand in &mut self.operands {
            *operand = operand.as_inst().map_or(*operand, |inst| renumbered(inst).into());
        }
        for inst in self.blocks.iter_mut().flatten().chain(&mut self.call_like) {
            *inst = renumbered(*inst);
        }
        if let Some(notes) = &mut self.notes {
            notes.insert(param, renumbered);
        }
        param
    }

    /// Keeps only the first `count` parameters. The others must have no users left when the pass ends.
    pub fn truncate_params(&mut self, count: usize) {
        self.param_count = self.param_count.min(count);
    }

    /// Moves everything into a body with little spare room. This one keeps its buffers, for a reader to refill.
    pub fn take_compact(&mut self) -> Self {
        fn moved<T>(buffer: &mut Vec<T>, capacity: fn(usize) -> usize) -> Vec<T> {
            // For a long one, a copy costs more than its spare room.
            if buffer.len() > 1 << 10 {
                return std::mem::take(buffer);
            }
            let mut moved = Vec::with_capacity(capacity(buffer.len()));
            moved.append(buffer);
            moved
        }
        Self {
            layout: moved(&mut self.layout, identity),
            blocks: moved(&mut self.blocks.raw, identity).into(),
            insts: moved(&mut self.insts.raw, with_room).into(),
            operands: moved(&mut self.operands, with_room),
            param_count: std::mem::take(&mut self.param_count),
            kinds: std::mem::take(&mut self.kinds),
            call_like: moved(&mut self.call_like, with_room),
            notes: self.notes.take(),
        }
    }

    pub fn params(&self) -> impl ExactSizeIterator<Item = Inst> + use<> {
        (0..self.param_count).map(Inst::new)
    }

    /// How many instructions were ever made, for tables indexed by instruction.
    #[inline]
    pub fn inst_count(&self) -> usize {
        self.insts.len()
    }

    /// Makes an instruction, in no block yet.
    #[inline]
    pub fn add_inst(&mut self, op: Op, ty: Type, operands: &[Value]) -> Inst {
        self.add_placed(op, ty, Flags::empty(), (Pos::UNKNOWN, None), operands)
    }

    /// As [`add_inst`](Self::add_inst), with its flags, its place in the input and its debug location.
    #[inline(always)]
    pub fn add_placed(
        &mut self,
        op: Op,
        ty: Type,
        flags: Flags,
        (pos, location): (Pos, Option<Md>),
        operands: &[Value],
    ) -> Inst {
        let (first_operand, operand_count) = (self.operands.len() as u32, operands.len() as u32);
        // For so few, these are quicker than a call to copy them.
        match *operands {
            [] => {}
            [only] => self.operands.push(only),
            [first, second] => self.operands.extend_from_slice(&[first, second]),
            [first, second, third] => self.operands.extend_from_slice(&[first, second, third]),
            _ => self.operands.extend_from_slice(operands),
        }
        if self.insts.len() == self.insts.capacity() {
            self.grow();
        }
        let instruction = Instruction { op, ty, flags, pos, location, first_operand, operand_count };
        let inst = self.insts.push_and_get_key(instruction);
        self.note_kind(inst, op.kind());
        inst
    }

    #[inline(always)]
    fn note_kind(&mut self, inst: Inst, kind: Kinds) {
        self.kinds |= kind;
        if kind.intersects(Kinds::CALL_LIKE) {
            self.call_like.push(inst);
        }
    }

    /// A pass mostly adds few instructions, so doubling would waste much.
    #[cold]
    fn grow(&mut self) {
        self.insts.reserve_exact(self.insts.len() / 2 + 4);
    }

    /// Makes an empty block, not yet in the layout.
    pub fn add_block(&mut self) -> Block {
        self.blocks.push_and_get_key(Vec::new())
    }

    #[inline(always)]
    pub fn operands(&self, inst: Inst) -> &[Value] {
        self.operands_of(&self.insts[inst])
    }

    /// As [`operands`](Self::operands), for a caller that has looked the instruction up.
    #[inline(always)]
    pub fn operands_of(&self, instruction: &Instruction) -> &[Value] {
        let first = instruction.first_operand as usize;
        &self.operands[first..first + instruction.operand_count as usize]
    }

    /// The instruction or parameter that gives a value.
    #[inline(always)]
    pub fn source(&self, value: Value) -> Option<&Instruction> {
        value.entry_in(&self.insts.raw)
    }

    #[inline]
    pub fn operands_mut(&mut self, inst: Inst) -> &mut [Value] {
        let Instruction { first_operand, operand_count, .. } = self.insts[inst];
        &mut self.operands[first_operand as usize..first_operand as usize + operand_count as usize]
    }

    #[inline]
    pub fn set_operands(&mut self, inst: Inst, operands: &[Value]) {
        let instruction = &mut self.insts[inst];
        let fits = operands.len() <= instruction.operand_count as usize;
        instruction.operand_count = operands.len() as u32;
        if fits {
            self.operands_mut(inst).copy_from_slice(operands);
        } else {
            instruction.first_operand = self.operands.len() as u32;
            self.operands.extend_from_slice(operands);
        }
    }

    /// The one way to give an instruction an operation of another [kind](Op::kind).
    #[inline]
    pub fn set_op(&mut self, inst: Inst, op: Op) {
        if std::mem::replace(&mut self.insts[inst].op, op).is(Kinds::CALL_LIKE) {
            self.kinds |= op.kind();
        } else {
            self.note_kind(inst, op.kind());
        }
    }

    /// Makes `inst` do what `other` does, with the same operands.
    #[inline]
    pub(crate) fn overwrite(&mut self, inst: Inst, other: Inst) {
        self.set_op(inst, self[other].op);
        self[inst] = self[other];
    }

    /// Every instruction ever made, by its number.
    #[inline]
    pub fn all_instructions(&self) -> &[Instruction] {
        &self.insts.raw
    }

    pub fn all_instructions_mut(&mut self) -> &mut [Instruction] {
        &mut self.insts.raw
    }

    /// The whole pool of operands, those of instructions that are in no block included.
    pub fn all_operands_mut(&mut self) -> &mut [Value] {
        &mut self.operands
    }

    pub fn phis(&self, block: Block) -> impl Iterator<Item = Inst> {
        self.blocks[block].iter().copied().take_while(|&inst| matches!(self[inst].op, Op::Phi))
    }

    /// A phi's values, each with the block that it comes from.
    pub fn incoming(&self, phi: Inst) -> impl Iterator<Item = (Value, Block)> {
        self.operands(phi).chunks_exact(2).filter_map(|pair| Some((pair[0], pair[1].as_block()?)))
    }

    pub fn terminator(&self, block: Block) -> Option<Inst> {
        self.blocks[block].last().copied()
    }

    /// The blocks that a block may branch to, once for each edge.
    pub fn successors(&self, block: Block) -> impl DoubleEndedIterator<Item = Block> {
        let operands = self.terminator(block).map_or(&[][..], |inst| self.operands(inst));
        operands.iter().filter_map(|operand| operand.as_block())
    }

    #[inline(always)]
    pub fn type_of(&self, module: &Module, value: Value) -> Type {
        match self.source(value) {
            Some(source) => source.ty,
            None => value.as_const().map_or(Type::LABEL, |constant| module.constant(constant).ty),
        }
    }

    /// The function that `inst` calls, if it is a direct call.
    #[inline(always)]
    pub fn callee(&self, module: &Module, inst: Inst) -> Option<FuncId> {
        let instruction = &self[inst];
        match instruction.op {
            Op::Call { .. } => module.as_function(self.operands_of(instruction).first()?.as_const()?),
            _ => None,
        }
    }

    /// As [`callee`](Self::callee), for a call whose signature need not be the function's.
    #[inline]
    pub fn callee_through_casts(&self, module: &Module, inst: Inst) -> Option<FuncId> {
        match self[inst].op {
            Op::Call { .. } => {
                module.as_function(module.strip_casts(self.operands(inst).first()?.as_const()?))
            }
            _ => None,
        }
    }
}

impl AsRef<Self> for Body {
    fn as_ref(&self) -> &Self {
        self
    }
}
