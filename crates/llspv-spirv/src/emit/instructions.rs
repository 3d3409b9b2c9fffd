//! Writes LLVM's own instructions, other than those on memory.

use llspv_grammar::{Capability, Decoration, Extension, Opcode, Version};
use llspv_ir::{
    BinaryOp, CastOp, Error, Flags, Inst, Instruction, Intrinsic, Op, Remedy, Result, Type, Value,
};

use super::code::Traits;
use super::constants::literal_number;
use super::function::FunctionWriter;
use super::opcodes;
use super::types::is_always_typed;
use super::word::{Word, Words};

/// A component of a shuffle that may be anything.
const UNDEFINED_LANE: u32 = u32::MAX;

impl FunctionWriter<'_> {
    #[inline(always)]
    pub fn instruction(&mut self, inst: Inst, instruction: &Instruction, operands: &[Value]) -> Result<()> {
        let (module, &Instruction { ty, flags, .. }) = (self.module, instruction);
        match (instruction.op, operands) {
            (Op::Binary(operation), &[left, right]) => {
                self.begin_result(opcodes::binary(operation, module.types.scalar(ty)), ty, inst);
                self.push(left);
                self.push(right);
                self.arithmetic_flags(inst, operation, flags);
            }
            (Op::Alloca { .. }, []) => {}
            (Op::Alloca { .. }, _) => self.allocation(inst),
            (Op::Load(access), &[source]) if !access.is_atomic() => {
                self.begin_result(Opcode::Load, ty, inst);
                self.push(source);
                self.memory_operand(inst, access.align)
            }
            (Op::Store(access), &[target, value]) if !access.is_atomic() => {
                self.check_writable(target)?;
                self.code.begin(Opcode::Store);
                self.push(target);
                self.push(value);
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
            (Op::Cast(CastOp::Bitcast), _) if self.options.has_untyped_pointers() && ty.has_pointers() => {
                self.define(inst, Opcode::CopyObject, operands);
            }
            // OpBitcast takes no vector of pointers.
            (Op::Cast(CastOp::Bitcast), &[pointers]) if ty.has_pointers() && !module.types.is_pointer(ty) => {
                let address = Word::Type(module.types.shaped_like(ty, module.size_type()));
                let addresses = self.temporary(Opcode::ConvertPtrToU, address, self.word(pointers));
                self.define(inst, Opcode::ConvertUToPtr, &[]);
                self.code.push(addresses);
            }
            (Op::Cast(cast), &[value]) => {
                self.begin_result(opcodes::cast(cast, || module.types.space(ty)), ty, inst);
                self.push(value);
            }
            // OpPtrEqual needs SPIR-V 1.4, and orders nothing.
            (Op::ICmp(predicate), &[left, right]) if self.type_of(left).has_pointers() => {
                let address = Word::Type(module.types.shaped_like(ty, module.size_type()));
                let sides =
                    [left, right].map(|side| self.temporary(Opcode::ConvertPtrToU, address, self.word(side)));
                self.define(inst, opcodes::integer_comparison(predicate), &[]);
                sides.into_iter().for_each(|side| self.code.push(side));
            }
            (Op::ExtractElement, &[vector, index]) if let Some(lane) = self.lane_of(index, vector) => {
                self.begin_result(Opcode::CompositeExtract, ty, inst);
                self.push(vector);
                self.code.push_literals([lane]);
            }
            (Op::InsertElement, &[vector, part, index]) if let Some(lane) = self.lane_of(index, vector) => {
                self.begin_result(Opcode::CompositeInsert, ty, inst);
                self.push(part);
                self.push(vector);
                self.code.push_literals([lane]);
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
            (Op::ShuffleVector, &[first, second, mask]) => self.shuffle(inst, first, second, mask),
            (Op::Call { .. }, &[callee, ref arguments @ ..]) => self.call(inst, callee, arguments)?,
            (Op::Spirv(Opcode::AbortKHR), &[message]) => {
                self.code.start(Opcode::AbortKHR, &[Word::Type(self.type_of(message)), self.word(message)])
            }
            (Op::Spirv(opcode), _) => self.spirv(inst, opcode)?,
            (Op::OpenCl(instruction), _) => self.opencl(inst, instruction)?,
            (Op::BuiltIn(variable), _) => {
                self.define(inst, Opcode::Load, &[]);
                self.code.push(Word::BuiltIn(variable, ty));
            }
            (Op::DebugDeclare | Op::DebugValue, _) => return Ok(()),
            (Op::Freeze, _) => self.define(inst, Opcode::FreezeKHR, operands),
            (Op::Jump, _) => self.statement(Opcode::Branch, operands),
            (Op::Branch, _) => self.branch(inst),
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
        if flags.intersects(Flags::FAST) {
            self.fast_math_mode(inst);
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
    fn push_values(&mut self, values: &[Value]) {
        for &value in values {
            self.push(value);
        }
    }

    pub fn number(&self, value: Value) -> Option<u64> {
        self.module.as_int(value.as_const()?)
    }

    /// The literal for an index that is a constant within the vector.
    #[inline(always)]
    fn lane_of(&self, index: Value, vector: Value) -> Option<u32> {
        let (lane, lanes) = (self.number(index)?, self.module.types.lanes(self.type_of(vector))?);
        (lane < lanes.into()).then_some(lane as u32)
    }

    fn push_indices(&mut self, indices: &[Value]) {
        for &index in indices {
            self.code.push(Word::Raw(self.number(index).unwrap_or(0) as u32));
        }
    }

    fn shuffle(&mut self, inst: Inst, first: Value, second: Value, mask: Value) {
        let module = self.module;
        self.define(inst, Opcode::VectorShuffle, &[first, second]);
        let Some(mask) = mask.as_const() else { return };
        let (picks, unlisted) =
            (module.constant_parts(mask), if module.is_null(mask) { 0 } else { UNDEFINED_LANE });
        for lane in 0..module.types.lanes(self.body[inst].ty).unwrap_or(0) {
            let picked = picks.get(lane as usize).and_then(|&pick| module.as_int(pick));
            self.code.push(Word::Raw(picked.map_or(unlisted, |picked| picked as u32)));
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

    fn call(&mut self, inst: Inst, callee: Value, arguments: &[Value]) -> Result<()> {
        let module = self.module;
        if let Some(callee) = self.body.callee(module, inst) {
            let (name, params) = (module.function_name(callee), &module.signature(callee).params);
            if arguments.len() != params.len() {
                return Err(Error::unsupported(format_args!(
                    "SPIR-V cannot pass variable arguments to `@{name}`"
                )));
            }
            // The casts of arguments come before the call.
            let mut words = Words::new();
            for (index, &argument) in arguments.iter().enumerate() {
                let must_be_typed =
                    self.options.has_untyped_pointers() && is_always_typed(module, callee, index);
                words.push(if must_be_typed { self.typed_pointer(argument) } else { self.word(argument) });
            }
            self.define(inst, Opcode::FunctionCall, &[]);
            self.code.push(Word::Function(callee));
            words.iter().for_each(|&word| self.code.push(word));
        } else {
            let is_asm = module.is_inline_asm(callee);
            if !is_asm && !self.options.profile.supports_capability(Capability::FunctionPointersINTEL) {
                let extension = Extension::IntelFunctionPointers;
                return Err(Error::unsupported(format_args!(
                    "an indirect call needs the extension {extension}"
                ))
                .with_remedy(Remedy::AllowExtension(extension)));
            }
            self.define(
                inst,
                if is_asm { Opcode::AsmCallINTEL } else { Opcode::FunctionPointerCallINTEL },
                self.body.operands(inst),
            );
            self.traits |= Traits::MAY_BE_WRONGLY_FUSED;
        }
        self.decorate_with_alias_scopes(inst);
        Ok(())
    }

    /// An untyped pointer, cast to the pointee that the IR gives it.
    pub fn typed_pointer(&mut self, pointer: Value) -> Word {
        self.temporary(Opcode::Bitcast, Word::TypedPointer(self.type_of(pointer)), self.word(pointer))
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
