//! Ways through a body's instructions, and quick ways to learn that it has none of interest.

use crate::{Block, Body, Const, Inst, Instruction, Kinds, Op, Type};

/// These count instructions that are no longer in a block.
impl Body {
    /// Whether any instruction is of one of these kinds. This is the quickest way to learn that a pass has nothing to do.
    #[inline]
    pub fn may_have_kind(&self, kinds: Kinds) -> bool {
        self.kinds.intersects(kinds)
    }

    /// As [`may_have_kind`](Self::may_have_kind), for only some operations of those kinds.
    #[inline]
    pub fn may_have(&self, kinds: Kinds, is_wanted: impl Fn(Op) -> bool) -> bool {
        let search = || self.insts.iter().any(|instruction| is_wanted(instruction.op));
        debug_assert!(self.may_have_kind(kinds) || !search(), "an operation is wanted that is not {kinds:?}");
        match self.may_have_kind(kinds) {
            true if Kinds::CALL_LIKE.contains(kinds) => {
                self.call_like.iter().any(|&inst| is_wanted(self[inst].op))
            }
            has_kind => has_kind && search(),
        }
    }

    /// Every instruction that is or was [like a call](Kinds::CALL_LIKE).
    #[inline]
    pub fn call_like(&self) -> &[Inst] {
        &self.call_like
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
}

impl Body {
    /// The instructions in the blocks, in order.
    #[inline]
    pub fn insts(&self) -> impl DoubleEndedIterator<Item = Inst> {
        self.layout.iter().flat_map(|&block| self.blocks[block].iter().copied())
    }

    /// Shows `visit` each instruction in the blocks, in order. It is the quickest way through them.
    #[inline(always)]
    pub fn for_each<'b>(&'b self, mut visit: impl FnMut(Inst, &'b Instruction)) {
        let insts = self.insts.as_slice();
        for &block in &self.layout {
            for &inst in &self.blocks[block] {
                visit(inst, &insts[inst]);
            }
        }
    }

    /// Shows `visit` each constant operand of the instructions in the blocks whose operation `is_wanted`.
    #[inline(always)]
    pub fn for_each_constant(&self, is_wanted: impl Fn(Op) -> bool, mut visit: impl FnMut(Const)) {
        self.for_each(|_, instruction| {
            if is_wanted(instruction.op) {
                self.operands_of(instruction).iter().filter_map(|it| it.as_const()).for_each(&mut visit);
            }
        });
    }

    /// The instructions of these kinds in the blocks, in order.
    #[inline]
    pub fn insts_of(&self, kinds: Kinds) -> impl Iterator<Item = Inst> {
        let blocks = if self.may_have(kinds, |op| op.is(kinds)) { &self.layout[..] } else { &[] };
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
}

#[test]
fn an_operation_is_found_however_it_came_to_be() {
    use llspv_grammar::Opcode;
    const DOT: Op = Op::Spirv(Opcode::Dot);
    let has_dot = |body: &Body| body.may_have(Kinds::SPIRV, |op| op == DOT);
    let mut body = Body::new(&[]);
    body.add_inst(Op::Spirv(Opcode::BitCount), Type::I32, &[]);
    let changed = body.add_inst(Op::FNeg, Type::FLOAT, &[]);
    assert!(!has_dot(&body));
    body.set_op(changed, DOT);
    assert!(has_dot(&body));
    body.add_param(Type::I32);
    assert!(has_dot(&body), "a new parameter renumbers the instructions");
}
