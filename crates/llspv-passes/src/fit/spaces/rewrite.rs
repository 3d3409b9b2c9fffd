//! Makes the body of one instance: gives each pointer the type of its space, and branches on the tags of the others.

use llspv_grammar::{Opcode, OpenClStd, Workarounds};
use llspv_ir::analysis::pointer_operands;
use llspv_ir::{
    Access, AddressSpace, BinaryOp, Body, Builder, CastOp, Edit, Flags, FuncId, Inst, Module, Op, Operands,
    Result, Type, Value,
};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::accesses::{AccessKind, access_kind, compares_pointers};
use super::infer::Origins;
use super::tags::Tags;
use super::{Instance, Spaces, Uncertain, fence_of, in_space, is_global_pointer};
use crate::fit::private_memory::add_anchor;

/// `callees` has the instance for each call of a function that this module defines.
pub(super) fn rewrite(
    module: &Module,
    uncertain: &Uncertain,
    instance: &Instance,
    original: &Body,
    origins: &Origins,
    callees: &FxHashMap<Inst, FuncId>,
) -> Result<Body> {
    let mut rewriter =
        Rewriter { module, tags: uncertain.tags, instance, original, origins, callees, divergent_zero: None };
    let mut body = original.clone();
    let has_tag = |inst: Inst| origins.is_uncertain(inst) && rewriter.spaces(inst.into()).needs_tag();
    let needs_zero = uncertain.workarounds.contains(Workarounds::NO_UNIFORM_LOADS_THROUGH_TAGS)
        && original.params().chain(original.insts()).any(has_tag);
    let start = original.insts().find(|&inst| !matches!(original[inst].op, Op::Alloca { .. }));
    // A phi's operand is converted at the end of the block that it comes from.
    let mut phi_operands: FxHashMap<Inst, Vec<(Inst, usize)>> = FxHashMap::default();
    for inst in original.params().chain(original.insts()) {
        rewriter.retype(&mut body, inst);
        if original[inst].op == Op::Phi && is_global_pointer(module, original[inst].ty) {
            for (position, (_, from)) in original.incoming(inst).enumerate() {
                let end = original.terminator(from).expect("a block has a terminator");
                phi_operands.entry(end).or_default().push((inst, 2 * position));
            }
        }
    }
    body.rewrite(module, |b, inst| {
        if needs_zero && start == Some(inst) {
            rewriter.divergent_zero = Some(divergent_zero(b));
        }
        for &(phi, index) in phi_operands.get(&inst).into_iter().flatten() {
            rewriter.convert_operand(b, phi, index, b.space_of(phi.into()));
        }
        Ok(rewriter.lower(b, inst))
    })?;
    Ok(body)
}

/// A zero that the driver cannot tell to be the same in every work-item, since it comes from private memory.
fn divergent_zero(b: &mut Builder) -> Value {
    let (anchor, word) = (add_anchor(b), b.module.size_type());
    let access = Access::plain(Some(b.module.align_of(word)));
    let loaded = b.add(Op::Load(access), Flags::VOLATILE, word, &[anchor]);
    let address = b.cast(CastOp::PtrToInt, anchor, word);
    b.binary(BinaryOp::Sub, loaded.into(), address)
}

struct Rewriter<'a> {
    module: &'a Module,
    tags: Tags,
    instance: &'a Instance,
    /// What `origins` speaks of. The operands of the new body change as it is rewritten.
    original: &'a Body,
    origins: &'a Origins,
    callees: &'a FxHashMap<Inst, FuncId>,
    /// To add to a tagged pointer that is read through. Rusticl loads from a uniform address even in an arm that no
    /// work-item takes.
    divergent_zero: Option<Value>,
}

impl Rewriter<'_> {
    fn spaces(&self, original: Value) -> Spaces {
        self.origins.of(self.module, self.original, original).given(&self.instance.arguments)
    }

    fn operand_spaces(&self, inst: Inst, index: usize) -> Spaces {
        self.spaces(self.original.operands(inst)[index])
    }

    /// Whether the operand came as a global pointer, and so may now be another.
    fn is_concerned(&self, inst: Inst, index: usize) -> bool {
        let operand = self.original.operands(inst).get(index);
        operand.is_some_and(|&it| is_global_pointer(self.module, self.original.type_of(self.module, it)))
    }

    /// The space in the type of the pointer that a slot holds.
    fn slot_space(&self, original_address: Value) -> Option<AddressSpace> {
        Some(self.origins.of_slot(original_address)?.given(&self.instance.arguments).representation())
    }

    fn retype(&self, body: &mut Body, inst: Inst) {
        let (module, instruction) = (self.module, &mut body[inst]);
        if self.origins.is_uncertain(inst) {
            let spaces = self.spaces(inst.into());
            instruction.ty = in_space(module, instruction.ty, spaces.representation());
            if spaces.needs_tag() {
                instruction.flags.remove(Flags::IN_BOUNDS);
            }
        } else if let (Op::Alloca { ty, .. }, Some(space)) =
            (&mut instruction.op, self.slot_space(inst.into()))
        {
            *ty = in_space(module, *ty, space);
            instruction.ty = module.types.pointer_to(*ty, AddressSpace::PRIVATE);
        }
    }

    fn convert_operand(&self, b: &mut Builder, inst: Inst, index: usize, space: AddressSpace) {
        let converted = self.tags.convert(b, b.body.operands(inst)[index], space);
        b.body.operands_mut(inst)[index] = converted;
    }

    fn lower(&self, b: &mut Builder, inst: Inst) -> Edit {
        let (op, space) = (b.body[inst].op, b.space_of(inst.into()));
        let takes_one = self.is_concerned(inst, 0);
        let gives_one = is_global_pointer(self.module, self.original[inst].ty);
        match op {
            Op::Phi | Op::DebugDeclare | Op::DebugValue => {}
            Op::Cast(CastOp::AddrSpaceCast) if takes_one || gives_one => {
                let pointer = b.body.operands(inst)[0];
                // Where the device has generic pointers, it casts to and from them itself.
                if ![space, b.space_of(pointer)].contains(&AddressSpace::GENERIC) {
                    return Edit::Replace(self.tags.convert(b, pointer, space));
                }
            }
            Op::Gep { .. } | Op::Cast(CastOp::Bitcast) | Op::Select if gives_one => {
                pointer_operands(b.body, inst).for_each(|index| self.convert_operand(b, inst, index, space));
            }
            Op::Spirv(Opcode::GenericCastToPtrExplicit) if takes_one => {
                return Edit::Replace(self.cast_or_null(b, inst, space));
            }
            Op::Spirv(Opcode::GenericPtrMemSemantics) if takes_one => {
                let is_local = self.is_in(b, inst, AddressSpace::LOCAL);
                let [local, other] =
                    [AddressSpace::LOCAL, AddressSpace::GLOBAL].map(|it| b.i32(fence_of(it)));
                return Edit::Replace(b.select(is_local, local, other));
            }
            Op::Return if takes_one => {
                let result = self.module.signature(self.instance.id).result;
                self.convert_operand(b, inst, 0, self.module.types.space(result).unwrap_or_default());
            }
            Op::Call { .. } if self.callees.contains_key(&inst) => return self.call(b, inst),
            _ if takes_one && compares_pointers(op) => {
                let common = (self.operand_spaces(inst, 0) | self.operand_spaces(inst, 1)).representation();
                (0..2).for_each(|index| self.convert_operand(b, inst, index, common));
            }
            _ => return self.access(b, inst),
        }
        Edit::Keep
    }

    /// Whether the first operand is into `space`.
    fn is_in(&self, b: &mut Builder, inst: Inst, space: AddressSpace) -> Value {
        let (spaces, pointer) = (self.operand_spaces(inst, 0), b.body.operands(inst)[0]);
        if !spaces.needs_tag() || !spaces.contains(Spaces::of(space)) {
            return self.module.bool(spaces == Spaces::of(space)).into();
        }
        if space != AddressSpace::GLOBAL {
            return self.tags.test(b, pointer, space);
        }
        let [private, local] =
            [AddressSpace::PRIVATE, AddressSpace::LOCAL].map(|it| self.tags.test(b, pointer, it));
        let elsewhere = b.binary(BinaryOp::Or, private, local);
        b.not(elsewhere)
    }

    /// `to_global`, `to_local` and `to_private`.
    fn cast_or_null(&self, b: &mut Builder, inst: Inst, space: AddressSpace) -> Value {
        let (pointer, null) = (b.body.operands(inst)[0], b.null(b.body[inst].ty));
        let is_there = self.is_in(b, inst, space);
        match b.as_int(is_there) {
            Some(0) => null,
            Some(_) => pointer,
            None => {
                let address = self.tags.untag(b, pointer, space);
                b.select(is_there, address, null)
            }
        }
    }

    fn call(&self, b: &mut Builder, inst: Inst) -> Edit {
        let callee = self.callees[&inst];
        let signature = self.module.signature(callee);
        for (index, &param) in
            (1..).zip(&signature.params).filter(|&(index, _)| self.is_concerned(inst, index))
        {
            self.convert_operand(b, inst, index, self.module.types.space(param).unwrap_or_default());
        }
        let function = &self.module.functions[callee];
        b.body.operands_mut(inst)[0] = function.address().into();
        b.body[inst].op = Op::Call { convention: function.convention, attributes: function.attributes };
        if self.module.types.agree(signature.result, b.body[inst].ty) {
            return Edit::Keep;
        }
        // The instance serves other callers too, so its result has a tag that this one knows.
        let result = b.push(b.body[inst].op, signature.result, &b.operands(inst));
        Edit::Replace(self.tags.convert(b, result, b.space_of(inst.into())))
    }

    /// Any other instruction gets tagged pointers as values, and real ones as addresses.
    fn access(&self, b: &mut Builder, inst: Inst) -> Edit {
        let (op, original) = (b.body[inst].op, self.original.operands(inst));
        let mut tagged: SmallVec<[(usize, Spaces); 2]> = SmallVec::new();
        for index in (0..original.len()).filter(|&index| self.is_concerned(inst, index)) {
            let Some(kind) = access_kind(self.module, self.original, inst, index) else {
                let slot = self.slot_space(original[0]).filter(|_| matches!(op, Op::Store(_)));
                self.convert_operand(b, inst, index, slot.unwrap_or(AddressSpace::GLOBAL));
                continue;
            };
            let mut spaces = self.operand_spaces(inst, index);
            if op == Op::Spirv(Opcode::GroupWaitEvents) && spaces.needs_tag() {
                // Events are nowhere else, and the whole group must reach one and the same instruction.
                spaces = Spaces::PRIVATE;
            } else if kind != AccessKind::Read {
                spaces.remove(Spaces::CONSTANT);
            }
            // A branch for each argument would double and redouble the call; with a tag, one prints as its bits.
            if !spaces.needs_tag() || (op == Op::OpenCl(OpenClStd::Printf) && index > 0) {
                self.convert_operand(b, inst, index, spaces.representation());
            } else {
                if let (Some(zero), AccessKind::Read) = (self.divergent_zero, kind) {
                    let pointer = b.body.operands(inst)[index];
                    let same = b.gep(Type::I8, pointer, &[zero]);
                    b.body.operands_mut(inst)[index] = b.bitcast(same, b.type_of(pointer));
                }
                tagged.push((index, spaces));
            }
        }
        let is_special = matches!(op, Op::Spirv(Opcode::AtomicLoad) | Op::OpenCl(OpenClStd::Prefetch));
        if tagged.is_empty()
            && !(is_special && self.is_concerned(inst, 0) && self.operand_spaces(inst, 0) != Spaces::GLOBAL)
        {
            return Edit::Keep;
        }
        self.dispatch(b, inst, b.operands(inst), &tagged).map_or(Edit::Remove, Edit::Replace)
    }

    /// Builds `inst` once for each combination of spaces that its `tagged` operands may have. Gives its result.
    fn dispatch(
        &self,
        b: &mut Builder,
        inst: Inst,
        operands: Operands,
        tagged: &[(usize, Spaces)],
    ) -> Option<Value> {
        let Some((&(index, spaces), rest)) = tagged.split_first() else { return copy(b, inst, &operands) };
        // Global memory has no tag to test for, so it comes last.
        let mut arms: SmallVec<[AddressSpace; 4]> = spaces.iter().map(Spaces::representation).collect();
        arms.reverse();
        let (after, mut results) = (b.body.add_block(), SmallVec::<[_; 4]>::new());
        for (position, &space) in arms.iter().enumerate() {
            let next = (position + 1 < arms.len()).then(|| b.body.add_block());
            if let Some(next) = next {
                let (is_there, arm) = (self.tags.test(b, operands[index], space), b.body.add_block());
                b.branch(is_there, arm, next);
                b.start_block(arm);
            }
            let mut operands = operands.clone();
            operands[index] = self.tags.untag(b, operands[index], space);
            let result = self.dispatch(b, inst, operands, rest);
            results.extend(result.map(|result| (result, b.block())));
            b.jump(after);
            b.start_block(next.unwrap_or(after));
        }
        (!results.is_empty()).then(|| b.phi(b.body[inst].ty, &results).into())
    }
}

/// Builds `inst` again, in the form that the spaces of these operands have. Gives its result.
fn copy(b: &mut Builder, inst: Inst, operands: &[Value]) -> Option<Value> {
    let (old, space) = (b.body[inst], b.space_of(operands[0]));
    let new = match old.op {
        Op::OpenCl(OpenClStd::Prefetch) if space != AddressSpace::GLOBAL => return None,
        Op::Spirv(Opcode::AtomicLoad) if space == AddressSpace::CONSTANT => {
            b.add(Op::Load(Access::plain(None)), Flags::empty(), old.ty, &operands[..1])
        }
        op => b.add(op, old.flags, old.ty, operands),
    };
    b.body.copy_annotations(inst, new);
    (old.ty != Type::VOID).then_some(new.into())
}
