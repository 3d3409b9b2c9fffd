//! A function's body: its instructions, their operands, and its blocks.

use std::convert::identity;
use std::num::NonZeroU32;
use std::ops::{Index, IndexMut};

use bstr::{BStr, ByteSlice};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::tables::define_id;
use crate::{
    Attachment, Const, Decorated, Flags, FuncId, Instruction, Kinds, Md, Module, Op, Pos, TiVec, Type,
};

define_id! {
    /// An instruction or a parameter of one body.
    Inst
}

define_id! {
    /// A basic block of one body.
    Block
}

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
    insts: TiVec<Inst, Instruction>,
    operands: Vec<Value>,
    param_count: usize,
    /// The kinds of all the instructions that were ever made.
    kinds: Kinds,
    notes: Option<Box<Notes>>,
}

/// What few instructions have, and in most bodies none.
#[derive(Clone, Default)]
struct Notes {
    attachments: FxHashMap<Inst, SmallVec<[Attachment; 2]>>,
    decorations: FxHashMap<Inst, Vec<Decorated>>,
    /// Whether each instruction was ever in one of those tables, which saves most searches of them.
    is_noted: Vec<bool>,
    name_bytes: Vec<u8>,
    inst_names: Vec<NameSpan>,
    block_names: Vec<NameSpan>,
}

#[derive(Clone, Copy, Default)]
struct NameSpan {
    start: u32,
    end: u32,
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
        for inst in self.blocks.iter_mut().flatten() {
            *inst = renumbered(*inst);
        }
        if let Some(notes) = &mut self.notes {
            notes.attachments =
                notes.attachments.drain().map(|(inst, list)| (renumbered(inst), list)).collect();
            notes.decorations =
                notes.decorations.drain().map(|(inst, list)| (renumbered(inst), list)).collect();
            if param.index() < notes.is_noted.len() {
                notes.is_noted.insert(param.index(), false);
            }
            if param.index() < notes.inst_names.len() {
                notes.inst_names.insert(param.index(), NameSpan::default());
            }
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
            [only] => self.operands.push(only),
            [first, second] => self.operands.extend_from_slice(&[first, second]),
            [first, second, third] => self.operands.extend_from_slice(&[first, second, third]),
            _ => self.operands.extend_from_slice(operands),
        }
        self.kinds |= op.kind();
        if self.insts.len() == self.insts.capacity() {
            self.grow();
        }
        self.insts.push_and_get_key(Instruction {
            op,
            ty,
            flags,
            pos,
            location,
            first_operand,
            operand_count,
        })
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
        let Instruction { first_operand, operand_count, .. } = self.insts[inst];
        &self.operands[first_operand as usize..first_operand as usize + operand_count as usize]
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
    pub fn set_op(&mut self, inst: Inst, op: Op) {
        self.insts[inst].op = op;
        self.kinds |= op.kind();
    }

    /// Whether any instruction, even one that is no longer in a block, is of one of these kinds. This is the quickest
    /// way to learn that a pass has nothing to do.
    #[inline]
    pub fn may_have_kind(&self, kinds: Kinds) -> bool {
        self.kinds.intersects(kinds)
    }

    /// As [`may_have_kind`](Self::may_have_kind), for only some operations of those kinds.
    #[inline]
    pub fn may_have(&self, kinds: Kinds, is_wanted: impl Fn(Op) -> bool) -> bool {
        let search = || self.insts.iter().any(|instruction| is_wanted(instruction.op));
        debug_assert!(self.may_have_kind(kinds) || !search(), "an operation is wanted that is not {kinds:?}");
        self.may_have_kind(kinds) && search()
    }

    /// As [`may_have`](Self::may_have), for the type of a result.
    #[inline]
    pub fn may_have_result(&self, is_wanted: impl Fn(Type) -> bool) -> bool {
        self.insts.iter().any(|instruction| is_wanted(instruction.ty))
    }

    /// As [`may_have`](Self::may_have), for an operand.
    #[inline]
    pub fn may_have_constant(&self, is_wanted: impl Fn(Const) -> bool) -> bool {
        self.operands.iter().filter_map(|operand| operand.as_const()).any(is_wanted)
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

    /// The instructions in the blocks, in order.
    #[inline]
    pub fn insts(&self) -> impl DoubleEndedIterator<Item = Inst> {
        self.layout.iter().flat_map(|&block| self.blocks[block].iter().copied())
    }

    /// The instructions of these kinds in the blocks, in order.
    #[inline]
    pub fn insts_of(&self, kinds: Kinds) -> impl Iterator<Item = Inst> {
        let blocks = if self.may_have_kind(kinds) { &self.layout[..] } else { &[] };
        let of_block = move |&block: &Block| {
            self.blocks[block].iter().copied().filter(move |&inst| self[inst].op.is(kinds))
        };
        blocks.iter().flat_map(of_block)
    }

    /// Whether `test` holds for any instruction in the blocks.
    #[inline(always)]
    pub fn any(&self, mut test: impl FnMut(Inst) -> bool) -> bool {
        for &block in &self.layout {
            for &inst in &self.blocks[block] {
                if test(inst) {
                    return true;
                }
            }
        }
        false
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
        match value.kind() {
            ValueKind::Inst(inst) => self[inst].ty,
            ValueKind::Const(constant) => module.constant(constant).ty,
            ValueKind::Block(_) => Type::LABEL,
        }
    }

    /// The function that `inst` calls, if it is a direct call.
    #[inline]
    pub fn callee(&self, module: &Module, inst: Inst) -> Option<FuncId> {
        match self[inst].op {
            Op::Call { .. } => module.as_function(self.operands(inst).first()?.as_const()?),
            _ => None,
        }
    }

    /// As [`callee`](Self::callee), for a call whose signature need not be the function's.
    pub fn callee_through_casts(&self, module: &Module, inst: Inst) -> Option<FuncId> {
        match self[inst].op {
            Op::Call { .. } => {
                module.as_function(module.strip_casts(self.operands(inst).first()?.as_const()?))
            }
            _ => None,
        }
    }

    /// The metadata attached to an instruction, its debug location aside.
    #[inline]
    pub fn attachments(&self, inst: Inst) -> &[Attachment] {
        self.notes_on(inst).and_then(|notes| notes.attachments.get(&inst)).map_or(&[], |list| list)
    }

    /// Those of every instruction ever made, in no order.
    pub fn all_attachments(&self) -> impl Iterator<Item = &Attachment> {
        self.notes.iter().flat_map(|notes| notes.attachments.values().flatten())
    }

    pub fn attach(&mut self, inst: Inst, attachment: Attachment) {
        self.note(inst).attachments.entry(inst).or_default().push(attachment);
    }

    #[inline]
    pub fn take_attachments(&mut self, inst: Inst) -> SmallVec<[Attachment; 2]> {
        self.notes_on_mut(inst).and_then(|notes| notes.attachments.remove(&inst)).unwrap_or_default()
    }

    #[inline]
    pub fn has_attachments(&self) -> bool {
        self.notes.as_ref().is_some_and(|notes| !notes.attachments.is_empty())
    }

    #[inline]
    pub fn decorations(&self, inst: Inst) -> &[Decorated] {
        self.notes_on(inst).and_then(|notes| notes.decorations.get(&inst)).map_or(&[], |list| list)
    }

    /// Those of every instruction ever made, in no order.
    pub fn all_decorations(&self) -> impl Iterator<Item = &Decorated> {
        self.notes.iter().flat_map(|notes| notes.decorations.values().flatten())
    }

    pub fn decorate(&mut self, inst: Inst, decoration: Decorated) {
        self.note(inst).decorations.entry(inst).or_default().push(decoration);
    }

    #[inline]
    pub fn take_decorations(&mut self, inst: Inst) -> Vec<Decorated> {
        self.notes_on_mut(inst).and_then(|notes| notes.decorations.remove(&inst)).unwrap_or_default()
    }

    #[inline]
    pub fn has_decorations(&self) -> bool {
        self.notes.as_ref().is_some_and(|notes| !notes.decorations.is_empty())
    }

    /// The name of an instruction, parameter or block; empty if it has none. Names need not differ.
    #[inline]
    pub fn name(&self, value: impl Into<Value>) -> &BStr {
        let Some(notes) = &self.notes else { return BStr::new("") };
        let NameSpan { start, end } = notes.name_span(value.into());
        notes.name_bytes[start as usize..end as usize].as_bstr()
    }

    #[inline]
    pub fn has_names(&self) -> bool {
        self.notes.as_ref().is_some_and(|notes| !notes.name_bytes.is_empty())
    }

    pub fn set_name(&mut self, value: impl Into<Value>, name: &[u8]) {
        let notes = self.notes_mut();
        let start = notes.name_bytes.len() as u32;
        notes.name_bytes.extend_from_slice(name);
        notes.set_name_span(value.into(), NameSpan { start, end: notes.name_bytes.len() as u32 });
    }

    /// Gives `to` the name of `from`, unless it has one.
    pub fn pass_name(&mut self, from: Inst, to: Inst) {
        if !self.name(from).is_empty() && self.name(to).is_empty() {
            let notes = self.notes_mut();
            notes.set_name_span(to.into(), notes.name_span(from.into()));
        }
    }

    /// Moves an instruction's metadata and decorations to the one that replaces it.
    pub fn pass_annotations(&mut self, from: Inst, to: Inst) {
        if self.has_attachments() {
            self.take_attachments(from).into_iter().for_each(|attachment| self.attach(to, attachment));
        }
        if self.has_decorations() {
            self.take_decorations(from).into_iter().for_each(|decoration| self.decorate(to, decoration));
        }
    }

    #[inline(always)]
    fn notes_on(&self, inst: Inst) -> Option<&Notes> {
        self.notes.as_deref().filter(|notes| notes.is_noted.get(inst.index()) == Some(&true))
    }

    #[inline(always)]
    fn notes_on_mut(&mut self, inst: Inst) -> Option<&mut Notes> {
        self.notes.as_deref_mut().filter(|notes| notes.is_noted.get(inst.index()) == Some(&true))
    }

    fn note(&mut self, inst: Inst) -> &mut Notes {
        let (room, notes) = (self.insts.capacity().max(inst.index() + 1), self.notes_mut());
        if notes.is_noted.len() <= inst.index() {
            notes.is_noted.resize(room, false);
        }
        notes.is_noted[inst.index()] = true;
        notes
    }

    fn notes_mut(&mut self) -> &mut Notes {
        self.notes.get_or_insert_default()
    }
}

impl Notes {
    #[inline]
    fn name_span(&self, value: Value) -> NameSpan {
        let span = match value.kind() {
            ValueKind::Inst(inst) => self.inst_names.get(inst.index()),
            ValueKind::Block(block) => self.block_names.get(block.index()),
            ValueKind::Const(_) => None,
        };
        span.copied().unwrap_or_default()
    }

    fn set_name_span(&mut self, value: Value, span: NameSpan) {
        let (spans, index) = match value.kind() {
            ValueKind::Inst(inst) => (&mut self.inst_names, inst.index()),
            ValueKind::Block(block) => (&mut self.block_names, block.index()),
            ValueKind::Const(_) => return,
        };
        if spans.len() <= index {
            spans.resize(index + 1, NameSpan::default());
        }
        spans[index] = span;
    }
}

impl AsRef<Self> for Body {
    fn as_ref(&self) -> &Self {
        self
    }
}
