//! Lifts constants. A specialisation constant becomes an ordinary one, unless the options keep it.

use llspv_grammar::{Category, Decoration, FpRoundingMode, Instruction, Opcode, walk_operands};
use llspv_ir::{
    CastOp, Const, ConstKind, Decorated, Error, Flags, InlineAsm, Literal, Op, Remedy, Result, Type, TypeKind,
};
use smallvec::SmallVec;

use super::ids::Def;
use super::stored_bools::stored_constant;
use super::{Lifter, body, exactly, fold, leading, string, word_error};
use crate::assembly::check_constraints;

impl<'w> Lifter<'w> {
    pub(super) fn constant_at(&mut self, id: u32) -> Result<Const> {
        match self.resolve(id)? {
            Def::Const(constant) | Def::Computed(constant) => Ok(constant),
            def => Err(def.misused(id, "a constant")),
        }
    }

    pub(super) fn integer_at(&mut self, id: u32) -> Result<u64> {
        let constant = self.constant_at(id)?;
        match self.module.as_int(constant) {
            Some(value) => Ok(value),
            None if self.is_for_spirv && self.is_expression(constant) => {
                Err(Error::unsupported(format_args!(
                    "a type depends on %{id}, which is not specialised yet, and llspv must know its size"
                ))
                .with_remedy(Remedy::GiveSpecValue))
            }
            None if self.keeps_spec_constants && self.source.computed.contains(&constant) => {
                Err(Error::unsupported(format_args!(
                    "LLVM needs the value of %{id} here, which is not specialised yet"
                ))
                .with_remedy(Remedy::SpecialiseConstant))
            }
            None => Err(Def::Const(constant).misused(id, "an integer constant")),
        }
    }

    pub(super) fn is_expression(&self, constant: Const) -> bool {
        matches!(self.module.constant(constant).kind, ConstKind::Expr(_))
    }

    pub(super) fn lift_constant(&mut self, instruction: &Instruction<'w>) -> Result<Def> {
        use Opcode::*;
        let opcode = instruction.opcode;
        if opcode == AsmINTEL {
            return self.inline_assembly(instruction).map(Def::Const);
        }
        let ty = self.data_type_at(instruction.result_type)?;
        let chosen = self.spec_values.get(&instruction.result).copied();
        let mut constant = match opcode {
            ConstantTrue | ConstantFalse | SpecConstantTrue | SpecConstantFalse => {
                let default = matches!(opcode, ConstantTrue | SpecConstantTrue);
                self.module.bool(chosen.map_or(default, |bits| bits != 0))
            }
            Constant | SpecConstant => match chosen {
                Some(bits) => self.module.with_bits(ty, &[bits], false),
                None => self.number(ty, instruction.operands)?,
            },
            ConstantNull => self.module.null(ty),
            Undef => self.module.undef(ty),
            PoisonKHR => self.module.poison(ty),
            ConstantComposite | SpecConstantComposite => self.composite(ty, instruction)?,
            ConstantCompositeReplicateEXT | SpecConstantCompositeReplicateEXT => {
                self.replicate(ty, exactly::<1>(instruction)?[0])?
            }
            ConstantDataKHR | SpecConstantDataKHR => self.packed_data(ty, instruction.operands)?,
            ConstantSampler | ConstantPipeStorage => {
                let operands = exactly::<3>(instruction)?.map(|word| self.module.i32(word));
                self.module.expr(Op::Spirv(opcode), Flags::empty(), ty, &operands)
            }
            ConstantFunctionPointerINTEL => self.function_pointer(ty, exactly::<1>(instruction)?[0])?,
            SpecConstantOp => self.operation(instruction)?,
            _ => return Err(Error::invalid(format_args!("{opcode} is outside any function"))),
        };
        if !body::fits(&self.module.types, self.module.constant(constant).ty, ty) {
            return Err(Error::invalid(format_args!("{opcode} cannot make a value of its result type")));
        }
        if self.keeps_spec_constants
            && chosen.is_none()
            && matches!(opcode, SpecConstant | SpecConstantTrue | SpecConstantFalse)
            && let Some(id) = self.source.decoration(instruction.result, Decoration::SpecId)
        {
            let operands = [self.module.i32(id.word()?), constant];
            constant = self.module.expr(Op::Spirv(SpecConstant), Flags::empty(), ty, &operands);
            self.module.spirv.spec_constants.push(constant);
        }
        self.classify(constant)?;
        let with_samplers = &mut self.tables.with_samplers;
        if opcode == ConstantSampler
            || self.module.constant_parts(constant).iter().any(|part| with_samplers.contains(part))
        {
            with_samplers.insert(constant);
        }
        Ok(if self.source.computed.contains(&constant) {
            Def::Computed(constant)
        } else {
            Def::Const(constant)
        })
    }

    /// Checks a constant against the limits, and notes whether functions must compute it.
    pub(super) fn classify(&mut self, constant: Const) -> Result<()> {
        self.module.check_expansion()?;
        let parts = self.module.constant_parts(constant);
        self.tables.constant_depths.record(constant, parts.iter().copied(), "a constant")?;
        let computed = &mut self.source.computed;
        let can_be_stated = self.is_for_spirv || fold::is_portable(&self.module, constant);
        if !can_be_stated || parts.iter().any(|part| computed.contains(part)) {
            computed.insert(constant);
        }
        Ok(())
    }

    fn number(&self, ty: Type, words: &[u32]) -> Result<Const> {
        let is_number = matches!(self.module.types[ty], TypeKind::Int(_) | TypeKind::Float(_));
        if !is_number || self.module.bits_of(ty).div_ceil(32) != words.len() as u64 {
            return Err(Error::invalid("a constant's literal does not fit its type"));
        }
        Ok(literal(&self.module, ty, words))
    }

    fn composite(&mut self, ty: Type, instruction: &Instruction<'w>) -> Result<Const> {
        let ids = self.source.continued(instruction);
        let mut parts = Vec::with_capacity(ids.len());
        for &id in ids.iter() {
            parts.push(self.constituent(id)?);
        }
        self.assemble(ty, parts)
    }

    /// A constant as a composite or a variable holds it.
    pub(super) fn constituent(&mut self, id: u32) -> Result<Const> {
        let own = self.constant_at(id)?;
        let stored = stored_constant(&self.module, own);
        if stored != own {
            // A lane that is not specialised yet stays an expression.
            for lane in self.module.constant_parts(stored).to_vec() {
                self.classify(lane)?;
            }
            self.classify(stored)?;
        }
        Ok(stored)
    }

    fn replicate(&mut self, ty: Type, id: u32) -> Result<Const> {
        let part = self.constituent(id)?;
        let (types, count) = (&self.module.types, self.module.types.member_count(ty).unwrap_or(1));
        if !ty.is_struct()
            && types.member(ty, 0) == Some(self.module.constant(part).ty)
            && self.module.is_null(part)
        {
            return Ok(self.module.null(ty));
        }
        self.module.afford_expansion(count as usize)?;
        self.assemble(ty, vec![part; count as usize])
    }

    /// An array of integers, whose elements lie side by side in `words`, the first in the lowest bits.
    fn packed_data(&self, ty: Type, words: &[u32]) -> Result<Const> {
        let misfit = || Error::invalid("a constant's data does not fit its type");
        let TypeKind::Array { element: element @ (Type::I8 | Type::I16 | Type::I32 | Type::I64), len } =
            self.module.types[ty]
        else {
            return Err(misfit());
        };
        let bytes: Vec<u8> = words.iter().flat_map(|word| word.to_le_bytes()).collect();
        let number = |bytes: &[u8]| bytes.iter().rev().fold(0, |bits, &byte| bits << 8 | u64::from(byte));
        let elements = bytes.chunks_exact(self.module.size_of(element) as usize).take(len as usize);
        self.assemble(ty, elements.map(|bytes| self.module.int(element, number(bytes))).collect())
    }

    fn assemble(&self, ty: Type, parts: Vec<Const>) -> Result<Const> {
        let module = &self.module;
        // A cooperative matrix has one constituent, which fills it.
        if ty.is_handle() {
            return Ok(module.expr(Op::Spirv(Opcode::ConstantComposite), Flags::empty(), ty, &parts));
        }
        let fits = |(index, &part): (u64, &Const)| {
            module
                .types
                .member(ty, index)
                .is_some_and(|member| module.types.agree(member, module.constant(part).ty))
        };
        if module.types.member_count(ty) != Some(parts.len() as u64) || !(0..).zip(&parts).all(fits) {
            return Err(Error::invalid("a composite constant's constituents do not fit its type"));
        }
        Ok(module.aggregate(ty, parts))
    }

    fn function_pointer(&mut self, ty: Type, id: u32) -> Result<Const> {
        let address = self.constant_at(id)?;
        let module = &self.module;
        let function =
            module.as_function(address).ok_or_else(|| Def::Const(address).misused(id, "a function"))?;
        Ok(match module.types.space(ty) {
            Some(space) if space != module.function_space(function) => {
                module.expr(Op::Cast(CastOp::AddrSpaceCast), Flags::empty(), ty, &[address])
            }
            _ => address,
        })
    }

    /// Lifts the operation as a body would, and folds the instructions that come of it.
    fn operation(&mut self, instruction: &Instruction<'w>) -> Result<Const> {
        let ([word], operands) = leading(instruction)?;
        let opcode = Opcode::from_word(word).filter(|&opcode| fold::is_constant_operation(opcode));
        let opcode = opcode
            .ok_or_else(|| Error::invalid(format_args!("OpSpecConstantOp cannot take opcode {word}")))?;
        let operation = Instruction { opcode, operands, ..*instruction };
        let mut ids = Vec::new();
        walk_operands(&operation, 1, None, |kind, words| {
            ids.extend(words.iter().filter(|_| kind.category() == Category::Id))
        })
        .map_err(word_error)?;
        for id in ids {
            if let def @ Def::Local(_) = self.resolve(id)? {
                return Err(def.misused(id, "a constant"));
            }
        }
        self.decorations_of(instruction.result)?;
        let (scratch, result) = body::lift_operation(&self.module, &self.source, &operation)?;
        // Folding would hide a mismatch from the verifier.
        llspv_ir::verify_operations(&self.module, Type::VOID, &scratch, scratch.insts())?;
        let mut folded: Vec<Option<Const>> = vec![None; scratch.inst_count()];
        let constant_of = |folded: &[Option<Const>], value: llspv_ir::Value| {
            value
                .as_const()
                .or_else(|| folded[value.as_inst()?.index()])
                .ok_or_else(|| Error::bug("an operand is not folded"))
        };
        for inst in scratch.insts() {
            let operands: Result<SmallVec<[_; 4]>> =
                scratch.operands(inst).iter().map(|&it| constant_of(&folded, it)).collect();
            let llspv_ir::Instruction { op, flags, ty, .. } = scratch[inst];
            let changes_result = |it: &Decorated| {
                it.kind == Decoration::FPRoundingMode
                    && it.operands[..] != [Literal::Word(FpRoundingMode::Rte as u32)]
            };
            let decorations = scratch.decorations(inst);
            if (matches!(op, Op::Spirv(_)) && !decorations.is_empty())
                || decorations.iter().any(changes_result)
            {
                return Err(Error::unsupported("a constant operation with a rounding mode or saturation"));
            }
            let constant = fold::fold(&self.module, op, flags, ty, &operands?);
            self.classify(constant)?;
            folded[inst.index()] = Some(constant);
        }
        constant_of(&folded, result)
    }

    fn inline_assembly(&mut self, instruction: &Instruction) -> Result<Const> {
        let ([signature, _target], strings) = leading(instruction)?;
        let signature = self.type_at(signature)?;
        let (text, rest) = string(&self.module, strings)?;
        let (constraints, _) = string(&self.module, rest)?;
        check_constraints(&self.module.types, signature, &self.module.strings[constraints])?;
        let has_side_effects =
            self.source.decoration(instruction.result, Decoration::SideEffectsINTEL).is_some();
        let assembly = ConstKind::InlineAsm(Box::new(InlineAsm { text, constraints, has_side_effects }));
        Ok(self.module.intern_constant(
            self.module.types.pointer_to(signature, self.module.layout.program_space),
            assembly,
        ))
    }
}

/// The integer or float with these bits, low word first.
pub fn literal(module: &llspv_ir::Module, ty: Type, words: &[u32]) -> Const {
    let pair = |pair: &[u32]| pair.iter().rev().fold(0, |bits, &word| bits << 32 | u64::from(word));
    module.with_bits(ty, &words.chunks(2).map(pair).collect::<SmallVec<[u64; 2]>>(), false)
}
