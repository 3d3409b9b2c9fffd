//! Writes LLVM's own instructions, other than calls and those on memory.

use std::ops::ControlFlow;

use llspv_grammar::{Decoration, Extension, Opcode, Version};
use llspv_ir::{
    BinaryOp, Block, Body, CastOp, Error, Flags, Inst, Instruction, Intrinsic, Op, Result, Type, Value,
};

use super::code::Traits;
use super::constants::literal_number;
use super::function::FunctionWriter;
use super::loops::LoopHints;
use super::memory::plain_memory_operand;
use super::opcodes;
use super::word::Word;

/// A component of a shuffle that may be anything.
const UNDEFINED_LANE: u32 = u32::MAX;

impl FunctionWriter<'_> {
    /// Writes the commonest instructions whole. Breaks if the rest of the block is not to be written.
    #[inline(always)]
    pub fn instruction(
        &mut self,
        body: &Body,
        inst: Inst,
        instruction: &Instruction,
        (block, loops): (Block, &LoopHints),
    ) -> Result<ControlFlow<()>> {
        let (types, &Instruction { ty, flags, .. }) = (&self.module.types, instruction);
        match (instruction.op, body.operands_of(instruction)) {
            (Op::Binary(operation), &[left, right]) => {
                let words = [self.type_id(ty), self.id_of(inst), self.operand(left), self.operand(right)];
                self.code.write(opcodes::binary(operation, || types.scalar(ty) == Type::BOOL), words);
                self.arithmetic_flags(inst, operation, flags);
            }
            (Op::Alloca { .. }, []) => {}
            (Op::Load(access), &[source])
                if let Some([mask, align]) = plain_memory_operand(body, inst, access, flags) =>
            {
                let words = [
                    self.type_id(ty),
                    self.id_of(inst),
                    self.operand(source),
                    self.literal(mask),
                    self.literal(align),
                ];
                self.code.write(Opcode::Load, words);
            }
            (Op::Store(access), &[target, value])
                if let Some([mask, align]) = plain_memory_operand(body, inst, access, flags) =>
            {
                self.check_writable(target)?;
                let words =
                    [self.operand(target), self.operand(value), self.literal(mask), self.literal(align)];
                self.code.write(Opcode::Store, words);
            }
            (Op::Gep { .. }, &[base, index]) if !self.options.has_untyped_pointers() => {
                let words = [self.type_id(ty), self.id_of(inst), self.operand(base), self.operand(index)];
                self.code.write(opcodes::access_chain(flags, self.options), words);
            }
            (Op::Cast(cast), &[value]) if !(cast == CastOp::Bitcast && self.has_no_bitcast(ty)) => {
                let words = [self.type_id(ty), self.id_of(inst), self.operand(value)];
                self.code.write(opcodes::cast(cast, || types.space(ty)), words);
            }
            (Op::ExtractElement, &[vector, index])
                if let Some(lane) = self.lane_of(index, self.type_of(vector)) =>
            {
                let words = [self.type_id(ty), self.id_of(inst), self.operand(vector), self.literal(lane)];
                self.code.write(Opcode::CompositeExtract, words);
            }
            (Op::InsertElement, &[vector, part, index]) if let Some(lane) = self.lane_of(index, ty) => {
                let words = [
                    self.type_id(ty),
                    self.id_of(inst),
                    self.operand(part),
                    self.operand(vector),
                    self.literal(lane),
                ];
                self.code.write(Opcode::CompositeInsert, words);
            }
            (Op::ShuffleVector, &[first, second, mask]) => self.shuffle(inst, ty, [first, second], mask),
            (Op::Call { .. }, &[callee, ref arguments @ ..]) => self.call(inst, callee, arguments)?,
            (Op::OpenCl(instruction), _) => self.opencl(inst, instruction)?,
            (Op::DebugDeclare | Op::DebugValue, _) => return Ok(ControlFlow::Continue(())),
            (Op::Jump, &[target]) => {
                loops.write(block, self);
                let words = [self.operand(target)];
                self.code.write(Opcode::Branch, words);
            }
            (Op::Branch, _) => {
                loops.write(block, self);
                self.branch(inst);
            }
            // In SPIR-V it ends its block, and in the IR an `unreachable` follows it.
            (Op::Spirv(Opcode::AbortKHR), &[message]) => {
                self.code.start(Opcode::AbortKHR, &[Word::Type(self.type_of(message)), self.word(message)]);
                return Ok(ControlFlow::Break(()));
            }
            (_, operands) => self.other_instruction(inst, instruction, operands)?,
        }
        if flags.intersects(Flags::FAST) {
            self.fast_math_mode(inst);
        }
        Ok(ControlFlow::Continue(()))
    }

    /// OpBitcast gives no untyped pointer, nor a vector of pointers.
    #[inline(always)]
    fn has_no_bitcast(&self, ty: Type) -> bool {
        ty.has_pointers() && (ty.is_vector() || self.options.has_untyped_pointers())
    }

    #[inline(never)]
    fn other_instruction(&mut self, inst: Inst, instruction: &Instruction, operands: &[Value]) -> Result<()> {
        let (module, &Instruction { ty, flags, .. }) = (self.module, instruction);
        match (instruction.op, operands) {
            (Op::Alloca { .. }, _) => self.allocation(inst),
            (Op::Load(access), &[source]) if !access.is_atomic() => {
                self.define(inst, Opcode::Load, &[source]);
                self.memory_operand(inst, access.align)
            }
            (Op::Store(access), &[target, value]) if !access.is_atomic() => {
                self.check_writable(target)?;
                self.statement(Opcode::Store, &[target, value]);
                self.memory_operand(inst, access.align)
            }
            (Op::MemCopy { target, source }, _) => {
                self.check_writable(operands[0])?;
                self.statement(Opcode::CopyMemorySized, operands);
                self.memory_operand(inst, Some(target.min(source)))
            }
            (Op::Gep { .. }, [_]) => self.define(inst, Opcode::CopyObject, operands),
            (Op::Gep { source }, _) => {
                self.begin_result(opcodes::access_chain(flags, self.options), ty, inst);
                self.options
                    .has_untyped_pointers()
                    .then(|| self.code.push(Word::Type(opcodes::base_type(module, source))));
                self.push_values(operands);
            }
            (Op::Intrinsic(Intrinsic::LifetimeStart), &[pointer]) => {
                self.lifetime(Opcode::LifetimeStart, pointer)
            }
            (Op::Intrinsic(Intrinsic::LifetimeEnd), &[pointer]) => {
                self.lifetime(Opcode::LifetimeStop, pointer)
            }
            (Op::Cast(CastOp::Bitcast), _) if self.options.has_untyped_pointers() => {
                self.define(inst, Opcode::CopyObject, operands);
            }
            (Op::Cast(CastOp::Bitcast), &[pointers]) => {
                let address = Word::Type(module.types.shaped_like(ty, module.size_type()));
                let addresses = self.temporary(Opcode::ConvertPtrToU, address, self.word(pointers));
                self.define(inst, Opcode::ConvertUToPtr, &[]);
                self.code.push(addresses);
            }
            // OpPtrEqual needs SPIR-V 1.4, and orders nothing.
            (Op::ICmp(predicate), &[left, right]) if self.type_of(left).has_pointers() => {
                let address = Word::Type(module.types.shaped_like(ty, module.size_type()));
                let sides =
                    [left, right].map(|side| self.temporary(Opcode::ConvertPtrToU, address, self.word(side)));
                self.define(inst, opcodes::integer_comparison(predicate), &[]);
                sides.into_iter().for_each(|side| self.code.push(side));
            }
            // OpVectorExtractDynamic gives no pointer.
            (Op::ExtractElement, &[vector, index]) if ty.has_pointers() => {
                let (size, shape) = (module.size_type(), self.type_of(vector));
                let all = Word::Type(module.types.shaped_like(shape, size));
                let addresses = self.temporary(Opcode::ConvertPtrToU, all, self.word(vector));
                let address = self.temporary(Opcode::VectorExtractDynamic, Word::Type(size), addresses);
                self.code.push(self.word(index));
                self.define(inst, Opcode::ConvertUToPtr, &[]);
                self.code.push(address);
            }
            (Op::ExtractElement, _) => self.define(inst, Opcode::VectorExtractDynamic, operands),
            (Op::InsertElement, _) => self.define(inst, Opcode::VectorInsertDynamic, operands),
            (Op::ExtractValue, &[whole, ref indices @ ..]) => {
                self.define(inst, Opcode::CompositeExtract, &[whole]);
                self.push_indices(indices);
            }
            (Op::InsertValue, &[whole, part, ref indices @ ..]) => {
                self.define(inst, Opcode::CompositeInsert, &[part, whole]);
                self.push_indices(indices);
            }
            (Op::Select, &[condition, ..]) => {
                self.define(inst, Opcode::Select, operands);
                if self.type_of(condition) == Type::BOOL && module.types.member_count(ty).is_some() {
                    self.code.push(Word::NeedsVersion(Version::V1_4));
                }
            }
            (Op::Spirv(opcode), _) => self.spirv(inst, opcode)?,
            (Op::BuiltIn(variable), _) => {
                self.define(inst, Opcode::Load, &[]);
                self.code.push(Word::BuiltIn(variable, ty));
            }
            (Op::Freeze, _) => self.define(inst, Opcode::FreezeKHR, operands),
            (Op::Switch, _) => self.switch(operands),
            (Op::Return, []) => self.statement(Opcode::Return, &[]),
            (Op::Return, _) => self.statement(Opcode::ReturnValue, operands),
            (Op::Unreachable, _) => self.statement(Opcode::Unreachable, &[]),
            (op, _) => {
                let opcode = operands
                    .first()
                    .and_then(|&first| opcodes::of_plain(module, op, self.type_of(first), ty));
                let opcode =
                    opcode.ok_or_else(|| Error::bug(format_args!("`{}` was not legalised", op.name())))?;
                self.define(inst, opcode, operands);
            }
        }
        Ok(())
    }

    /// Writes the name and the decorations of the instruction under way.
    #[inline(always)]
    pub fn notes(&mut self, inst: Inst) -> Result<()> {
        let body = self.body;
        if body.has_names() && body[inst].ty != Type::VOID {
            self.code.name(self.word(inst), body.name(inst));
        }
        if !body.decorations(inst).is_empty() && self.has_result(inst) {
            self.decorate_result(inst)?;
        }
        Ok(())
    }

    fn has_result(&self, inst: Inst) -> bool {
        self.body[inst].ty != Type::VOID || matches!(self.body[inst].op, Op::Call { .. } | Op::OpenCl(_))
    }

    /// Starts the instruction that defines `inst`.
    pub fn define(&mut self, inst: Inst, opcode: Opcode, operands: &[Value]) {
        self.begin_result(opcode, self.body[inst].ty, inst);
        self.push_values(operands);
    }

    /// Starts an instruction that has no result.
    pub fn statement(&mut self, opcode: Opcode, operands: &[Value]) {
        self.code.begin(opcode);
        self.push_values(operands);
    }

    #[inline(always)]
    pub fn push_values(&mut self, values: &[Value]) {
        for &value in values {
            self.push(value);
        }
    }

    #[inline(always)]
    pub fn number(&self, value: Value) -> Option<u64> {
        self.module.as_int(value.as_const()?)
    }

    /// The literal for an index that is a constant within the vector.
    #[inline(always)]
    fn lane_of(&self, index: Value, vector: Type) -> Option<u32> {
        let (lane, lanes) = (self.number(index)?, self.module.types.lanes(vector)?);
        (lane < lanes.into()).then_some(lane as u32)
    }

    fn push_indices(&mut self, indices: &[Value]) {
        for &index in indices {
            self.code.push(Word::Raw(self.number(index).unwrap_or(0) as u32));
        }
    }

    fn shuffle(&mut self, inst: Inst, ty: Type, vectors: [Value; 2], mask: Value) {
        let module = self.module;
        self.begin_result(Opcode::VectorShuffle, ty, inst);
        self.push_values(&vectors);
        let Some(mask) = mask.as_const() else { return };
        for &pick in module.constant_parts(mask) {
            self.code.push(Word::Raw(module.as_int(pick).map_or(UNDEFINED_LANE, |lane| lane as u32)));
        }
        if module.constant_parts(mask).is_empty() {
            let pick = if module.is_null(mask) { 0 } else { UNDEFINED_LANE };
            (0..module.types.lanes(ty).unwrap_or(0)).for_each(|_| self.code.push(Word::Raw(pick)));
        }
    }

    #[inline(always)]
    fn arithmetic_flags(&mut self, inst: Inst, op: BinaryOp, flags: Flags) {
        if let BinaryOp::FMul | BinaryOp::FAdd | BinaryOp::FSub = op {
            self.traits |= if op == BinaryOp::FMul { Traits::PRODUCT } else { Traits::SUM };
            if !flags.contains(Flags::ALLOW_CONTRACTION) {
                self.traits |= Traits::STRICT;
            }
        }
        if flags.intersects(Flags::NO_SIGNED_WRAP | Flags::NO_UNSIGNED_WRAP) {
            self.wrap_flags(inst, op, flags);
        }
    }

    fn wrap_flags(&mut self, inst: Inst, op: BinaryOp, flags: Flags) {
        let profile = &self.options.profile;
        if op.can_wrap()
            && (profile.has_version(Version::V1_4) || profile.allows(Extension::KhrNoIntegerWrapDecoration))
        {
            let wrap_flags = [
                (Flags::NO_SIGNED_WRAP, Decoration::NoSignedWrap),
                (Flags::NO_UNSIGNED_WRAP, Decoration::NoUnsignedWrap),
            ];
            for (_, decoration) in wrap_flags.into_iter().filter(|&(flag, _)| flags.contains(flag)) {
                self.code.decorate(self.word(inst), decoration, &[]);
            }
        }
    }

    fn branch(&mut self, inst: Inst) {
        let module = self.module;
        self.statement(Opcode::BranchConditional, self.body.operands(inst));
        let Some(profile) = module.attached(self.body.attachments(inst), "prof") else { return };
        let weights =
            module.md_items(profile).iter().filter_map(|&item| u32::try_from(module.md_int(item?)?).ok());
        if let [taken, not_taken] = weights.collect::<Vec<_>>()[..]
            && taken.checked_add(not_taken).is_some_and(|sum| sum > 0)
        {
            self.code.push(Word::Raw(taken));
            self.code.push(Word::Raw(not_taken));
        }
    }

    fn switch(&mut self, operands: &[Value]) {
        self.statement(Opcode::Switch, &operands[..2]);
        for &operand in &operands[2..] {
            match operand.as_const() {
                Some(case) => {
                    literal_number(self.module, case).into_iter().for_each(|word| self.code.push(word))
                }
                None => self.code.push(self.word(operand)),
            }
        }
    }
}
