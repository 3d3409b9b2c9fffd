//! How a pass changes a body without use-lists.

use crate::{Block, Body, Builder, Inst, Kinds, Module, Op, Result, TiVec, Type, Value};

/// What becomes of the instruction that a pass was shown.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Edit {
    /// It stays, after whatever the pass built. The pass may have changed it in place.
    Keep,
    /// It goes, and its users use this value instead.
    Replace(Value),
    /// It goes, and must have no users left when the pass ends.
    Remove,
}

impl Edit {
    /// Replaces an instruction whose result has the type `ty`, or removes it if it has no result.
    pub fn replace_or_remove(ty: Type, value: Value) -> Self {
        if ty == Type::VOID { Self::Remove } else { Self::Replace(value) }
    }
}

impl Body {
    /// Keeps the instructions whose operation is `wanted`. Nothing may use the others.
    pub fn retain(&mut self, wanted: impl Fn(Op) -> bool) {
        let mut blocks = std::mem::take(&mut self.blocks);
        blocks.iter_mut().for_each(|block| block.retain(|&inst| wanted(self[inst].op)));
        self.blocks = blocks;
    }

    /// Shows `pass` each instruction in layout order, with a builder that builds just before it and
    /// inherits its place. What the pass builds, it is not shown.
    ///
    /// An instruction's operands already reflect the replacements made so far, which is all of them
    /// except in a phi, if blocks come after their dominators. The pass may end the block and start
    /// others: the rest of the old block goes on in the last, and phis in its successors are told.
    pub fn rewrite(
        &mut self,
        module: &Module,
        pass: impl FnMut(&mut Builder, Inst) -> Result<Edit>,
    ) -> Result<()> {
        self.rewrite_where(module, Kinds::all(), |_, _| true, pass)
    }

    /// As [`rewrite`](Self::rewrite), for a pass that keeps all but the instructions that it wants, which are of
    /// one of `kinds`.
    pub fn rewrite_where(
        &mut self,
        module: &Module,
        kinds: Kinds,
        is_wanted: impl Fn(&Self, Inst) -> bool,
        mut pass: impl FnMut(&mut Builder, Inst) -> Result<Edit>,
    ) -> Result<()> {
        if !self.may_have_kind(kinds) {
            return Ok(());
        }
        let layout = std::mem::take(&mut self.layout);
        let Some(&entry) = layout.first() else { return Ok(()) };
        self.layout.reserve(layout.len());
        let mut replacements = Replacements::default();
        let mut tails: Vec<(Block, Block)> = Vec::new();
        let mut builder = Builder::at_end(module, self, entry);
        for &block in &layout {
            builder.start_block(block);
            let old = std::mem::take(&mut builder.body.blocks[block]);
            let mut rest = &old[..];
            while let Some(place) = builder.body.find_wanted(rest, &mut replacements, kinds, &is_wanted) {
                let (kept, inst) = (&mut builder.body.blocks[builder.block], rest[place]);
                if rest.len() == old.len() {
                    kept.reserve(old.len() + old.len() / 2);
                }
                kept.extend_from_slice(&rest[..place]);
                rest = &rest[place + 1..];
                builder.edit(inst, &mut replacements, &mut pass)?;
            }
            if rest.len() == old.len() {
                builder.body.blocks[block] = old;
            } else {
                builder.body.blocks[builder.block].extend_from_slice(rest);
            }
            if builder.block != block {
                tails.push((block, builder.block));
            }
        }
        drop(builder);
        if !replacements.0.is_empty() {
            replacements.apply(self.all_operands_mut());
        }
        self.move_phi_edges(&layout, &tails);
        Ok(())
    }

    /// The place of the first of `insts` that is wanted. Up to there, operands get their replacements.
    #[inline(never)]
    fn find_wanted(
        &mut self,
        insts: &[Inst],
        replacements: &mut Replacements,
        kinds: Kinds,
        is_wanted: &impl Fn(&Self, Inst) -> bool,
    ) -> Option<usize> {
        if replacements.0.is_empty() {
            return insts.iter().position(|&inst| self[inst].op.is(kinds) && is_wanted(self, inst));
        }
        insts.iter().position(|&inst| {
            replacements.apply(self.operands_mut(inst));
            self[inst].op.is(kinds) && is_wanted(self, inst)
        })
    }

    /// Makes the phis of `blocks` name each split block's tail in place of its head.
    fn move_phi_edges(&mut self, blocks: &[Block], tails: &[(Block, Block)]) {
        if tails.is_empty() {
            return;
        }
        let mut tail_of: TiVec<Block, Block> = self.blocks.keys().collect();
        for &(head, tail) in tails {
            tail_of[head] = tail;
        }
        let phis: Vec<Inst> = blocks.iter().flat_map(|&block| self.phis(block)).collect();
        for phi in phis {
            for operand in self.operands_mut(phi) {
                if let Some(block) = operand.as_block() {
                    *operand = tail_of[block].into();
                }
            }
        }
    }

    /// Removes the instructions for which `removable` holds and whose results nothing that stays uses.
    /// Debug instructions keep nothing alive: one that loses a value says that the variable has none.
    pub fn remove_unused(&mut self, removable: impl Fn(&Self, Inst) -> bool) {
        let mut stays: TiVec<Inst, bool> = vec![false; self.inst_count()].into();
        let mut pending: Vec<Inst> =
            self.params().chain(self.insts().filter(|&inst| !removable(self, inst))).collect();
        let mut debug = Vec::new();
        while let Some(inst) = pending.pop() {
            if std::mem::replace(&mut stays[inst], true) {
                continue;
            }
            if self[inst].op.is_debug() {
                debug.push(inst);
            } else {
                pending.extend(self.operands(inst).iter().filter_map(|operand| operand.as_inst()));
            }
        }
        for inst in debug {
            if self.operands(inst).iter().filter_map(|operand| operand.as_inst()).any(|value| !stays[value]) {
                self.forget_debug_values(inst);
            }
        }
        for block in &mut self.blocks {
            block.retain(|&inst| stays[inst]);
        }
    }

    /// Leaves a debug instruction its variable and expression alone.
    pub fn forget_debug_values(&mut self, inst: Inst) {
        if let [variable, expression, ..] = *self.operands(inst) {
            self.set_operands(inst, &[variable, expression]);
        }
    }
}

impl Builder<'_> {
    /// An edit with the same effect that spares the users of `inst` a change, if `inst` can become its replacement. That
    /// must be the last thing built, at `first_new` or later, and the pass must not keep its number.
    #[inline]
    pub fn in_place(&mut self, inst: Inst, edit: Edit, first_new: usize) -> Edit {
        let body = &mut *self.body;
        let Edit::Replace(value) = edit else { return edit };
        let is_fit = |&new: &Inst| {
            new.index() >= first_new
                && new.index() + 1 == body.inst_count()
                && body.blocks[self.block].last() == Some(&new)
                && body[new].ty == body[inst].ty
                && !matches!(body[new].op, Op::Phi)
                && body.name(new).is_empty()
        };
        let Some(new) = value.as_inst().filter(is_fit) else { return edit };
        body.blocks[self.block].pop();
        body.overwrite(inst, new);
        if body.has_attachments() || body.has_decorations() {
            drop((body.take_attachments(inst), body.take_decorations(inst)));
            body.pass_annotations(new, inst);
        }
        Edit::Keep
    }

    /// Shows a pass one instruction, and does as it says.
    #[inline(always)]
    fn edit(
        &mut self,
        inst: Inst,
        replacements: &mut Replacements,
        pass: impl FnOnce(&mut Self, Inst) -> Result<Edit>,
    ) -> Result<()> {
        let (pos, first_new) = (self.body[inst].pos, self.body.inst_count());
        (self.pos, self.location) = (pos, self.body[inst].location);
        match pass(self, inst).map_err(|error| error.at(pos))? {
            Edit::Replace(value) if value != inst.into() => {
                let value = with_pointee_of(self, inst, value);
                if let Some(new) = value.as_inst().filter(|new| new.index() >= first_new) {
                    self.body.pass_name(inst, new);
                }
                replacements.insert(inst, value, first_new);
            }
            Edit::Keep | Edit::Replace(_) => self.body.blocks[self.block].push(inst),
            Edit::Remove => {}
        }
        Ok(())
    }
}

/// A user may need the pointee that the replaced pointer had, so its replacement gets that too.
#[inline]
fn with_pointee_of(builder: &mut Builder, old: Inst, new: Value) -> Value {
    let ty = builder.body[old].ty;
    let only_pointee_differs = ty.has_pointers() && builder.module.types.agree(ty, builder.type_of(new));
    if only_pointee_differs && !matches!(builder.body[old].op, Op::Phi) {
        builder.bitcast(new, ty)
    } else {
        new
    }
}

#[derive(Default)]
struct Replacements(Vec<Option<Value>>);

impl Replacements {
    #[inline]
    fn get(&self, value: Value) -> Option<Value> {
        *value.entry_in(&self.0)?
    }

    #[inline]
    fn insert(&mut self, inst: Inst, value: Value, inst_count: usize) {
        // Values in unreachable code can stand for each other in a ring.
        if self.resolve(value) == inst.into() {
            return;
        }
        if self.0.len() <= inst.index() {
            self.0.resize(inst_count, None);
        }
        self.0[inst.index()] = Some(value);
    }

    /// Follows replacements to their end, shortening the path for next time.
    #[inline(never)]
    fn resolve(&mut self, mut value: Value) -> Value {
        while let (Some(inst), Some(next)) = (value.as_inst(), self.get(value)) {
            value = self.get(next).unwrap_or(next);
            self.0[inst.index()] = Some(value);
        }
        value
    }

    #[inline(always)]
    fn apply(&mut self, operands: &mut [Value]) {
        for operand in operands {
            if let Some(next) = self.get(*operand) {
                *operand = self.resolve(next);
            }
        }
    }
}
