//! Writes the operations that are SPIR-V's own, with the operands that the grammar gives them.

use llspv_grammar::{
    Capability, Category, Class, CooperativeMatrixLayout, GroupOperation, MemoryAccess, Opcode, OpenClStd,
    Operand, OperandKind, Quantifier, Version,
};
use llspv_ir::{Error, FloatKind, Inst, Metadata, Module, Result, Type, Value};
use smallvec::SmallVec;

use super::function::FunctionWriter;
use super::word::{Word, Words};

/// The words for `values`, which are to match `grammar`. `id` gives the word for an id.
pub fn operand_words(
    module: &Module,
    name: &str,
    grammar: &[Operand],
    values: &[Value],
    mut id: impl FnMut(Value) -> Word,
) -> Result<Words> {
    let mut expected: SmallVec<[Operand; 12]> = grammar.iter().rev().copied().collect();
    let mut words = Words::new();
    for (place, &value) in values.iter().enumerate() {
        let fault = |what| Error::invalid(format_args!("operand {} of {name} {what}", place + 1));
        let operand = expected.pop().ok_or_else(|| fault("is one too many"))?;
        if operand.quantifier == Quantifier::Any {
            expected.push(operand);
        }
        let kind = operand.kind;
        if kind.category() == Category::Id {
            words.push(id(value));
        } else if kind == OperandKind::LiteralString {
            match value
                .as_const()
                .and_then(|text| module.as_metadata(text))
                .map(|node| &module.metadata[node])
            {
                Some(Metadata::String(text)) => words.push(Word::String(*text)),
                _ => return Err(fault("must be a constant string")),
            }
        } else {
            let number = module.as_word(value);
            let number = number.ok_or_else(|| fault("must be a constant 32-bit integer"))?;
            let is_alignment = matches!(words.last(), Some(&Word::Enumerant(OperandKind::MemoryAccess, mask))
                if mask & MemoryAccess::ALIGNED.bits() != 0);
            if is_alignment && !number.is_power_of_two() {
                return Err(fault("is an alignment, and must be a power of two"));
            }
            words.push(Word::Enumerant(kind, number));
            if matches!(kind.category(), Category::Value | Category::Mask) {
                let mut parameters = SmallVec::<[Operand; 4]>::new();
                for enumerant in kind.values_in(number) {
                    let enumerant = kind
                        .enumerant(enumerant)
                        .ok_or_else(|| fault("has a value that SPIR-V does not define"))?;
                    if enumerant.capabilities() == [Capability::VulkanMemoryModel] {
                        return Err(fault("has a value that only Vulkan has"));
                    }
                    parameters.extend_from_slice(enumerant.parameters());
                }
                expected.extend(parameters.into_iter().rev());
            }
        }
    }
    if expected.iter().any(|operand| operand.quantifier == Quantifier::One) {
        return Err(Error::invalid(format_args!("{name} has too few operands")));
    }
    Ok(words)
}

impl FunctionWriter<'_> {
    pub fn spirv(&mut self, inst: Inst, opcode: Opcode) -> Result<()> {
        let module = self.module;
        // Among untyped pointers, an instruction that learns a type from its pointer still gets a typed one.
        let reads_pointee = matches!(opcode, Opcode::GroupAsyncCopy | Opcode::GroupWaitEvents)
            || matches!(opcode, Opcode::AtomicFlagTestAndSet | Opcode::AtomicFlagClear | Opcode::CopyMemory)
            || matches!(opcode.class(), Class::DeviceSideEnqueue | Class::Pipe);
        let takes_function = opcode.class() == Class::DeviceSideEnqueue;
        let mut words =
            self.builtin_operands(inst, opcode.name(), opcode.operands(), reads_pointee, takes_function)?;
        if opcode.class() == Class::Atomic {
            self.check_atomic(opcode, self.body.operands(inst)[0])?;
        }
        if opcode == Opcode::CooperativeMatrixLengthKHR {
            // The operand is a type, for which any value of it stands.
            words[0] = Word::Type(self.type_of(self.body.operands(inst)[0]));
        }
        match (opcode.has_result_type(), opcode.has_result(), self.body[inst].ty) {
            (true, _, _) => self.define(inst, opcode, &[]),
            (false, false, Type::VOID) => self.statement(opcode, &[]),
            (_, _, ty) => {
                return Err(Error::invalid(format_args!("{opcode} cannot give `{}`", module.show(ty))));
            }
        }
        let needs = self.capability_by_operands(inst, opcode, &words).map(Word::Needs);
        words.into_iter().chain(needs).for_each(|word| self.code.push(word));
        if opcode == Opcode::GroupNonUniformBroadcast && self.number(self.body.operands(inst)[2]).is_none() {
            self.code.push(Word::NeedsVersion(Version::V1_5));
        }
        Ok(())
    }

    pub fn opencl(&mut self, inst: Inst, instruction: OpenClStd) -> Result<()> {
        let operands = self.body.operands(inst);
        if instruction.takes_just_ids(operands.len()) && !self.options.has_untyped_pointers() {
            self.begin_result(Opcode::ExtInst, self.body[inst].ty, inst);
            self.code.push(Word::OpenClStd);
            self.code.push(Word::Raw(instruction as u32));
            operands.iter().for_each(|&operand| self.push(operand));
            return Ok(());
        }
        let words = self.builtin_operands(inst, instruction.name(), instruction.operands(), true, false)?;
        self.define(inst, Opcode::ExtInst, &[]);
        [Word::OpenClStd, Word::Raw(instruction as u32)]
            .into_iter()
            .chain(words)
            .for_each(|word| self.code.push(word));
        Ok(())
    }

    fn builtin_operands(
        &mut self,
        inst: Inst,
        name: &str,
        grammar: &[Operand],
        reads_pointee: bool,
        takes_function: bool,
    ) -> Result<Words> {
        let (module, body) = (self.module, self.body);
        let needs_typing = reads_pointee && self.options.has_untyped_pointers();
        operand_words(module, name, grammar, body.operands(inst), |value| {
            match value.as_const().filter(|_| takes_function).and_then(|address| module.as_function(address))
            {
                Some(function) => Word::Function(function),
                None if needs_typing && module.types.is_pointer(self.type_of(value)) => {
                    self.typed_pointer(value)
                }
                None => self.word(value),
            }
        })
    }

    /// The capability that depends on an instruction's types or operands, which the grammar cannot say.
    fn capability_by_operands(&self, inst: Inst, opcode: Opcode, words: &[Word]) -> Option<Capability> {
        use Capability::*;
        let types = &self.module.types;
        let result = self.body[inst].ty;
        let by_width = |[half, float, double]: [Capability; 3]| match types.float_kind(result)? {
            FloatKind::Half => Some(half),
            FloatKind::Float => Some(float),
            FloatKind::Double => Some(double),
            _ => None,
        };
        let layout_at = |index: usize| {
            let layout = self.number(*self.body.operands(inst).get(index)?)?;
            (layout == CooperativeMatrixLayout::PackedINTEL as u64).then_some(PackedCooperativeMatrixINTEL)
        };
        match opcode {
            Opcode::CooperativeMatrixLoadKHR => layout_at(1),
            Opcode::CooperativeMatrixStoreKHR => layout_at(2),
            Opcode::CooperativeMatrixLoadCheckedINTEL => layout_at(3),
            Opcode::CooperativeMatrixStoreCheckedINTEL | Opcode::CooperativeMatrixPrefetchINTEL => {
                layout_at(4)
            }
            Opcode::AtomicFAddEXT => {
                by_width([AtomicFloat16AddEXT, AtomicFloat32AddEXT, AtomicFloat64AddEXT])
            }
            Opcode::AtomicFMinEXT | Opcode::AtomicFMaxEXT => {
                by_width([AtomicFloat16MinMaxEXT, AtomicFloat32MinMaxEXT, AtomicFloat64MinMaxEXT])
            }
            _ if opcode.class() == Class::Atomic => {
                let stored = self
                    .body
                    .operands(inst)
                    .last()
                    .filter(|_| result == Type::VOID)
                    .map(|&value| self.type_of(value));
                (stored.unwrap_or(result) == Type::I64).then_some(Int64Atomics)
            }
            _ if opcode.entry().capabilities().contains(&GroupNonUniformArithmetic) => {
                let clustered =
                    Word::Enumerant(OperandKind::GroupOperation, GroupOperation::ClusteredReduce as u32);
                (!words.contains(&clustered)).then_some(GroupNonUniformArithmetic)
            }
            _ => None,
        }
    }
}
