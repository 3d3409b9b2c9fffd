//! Writes private variables and accesses to memory.

use llspv_grammar::{Decoration, MemoryAccess, Opcode, OperandKind, StorageClass};
use llspv_ir::{
    Access, AddressSpace, Align, Body, Const, ConstKind, Error, Flags, Inst, Op, Remedy, Result, Type, Value,
};
use smallvec::SmallVec;

use super::function::FunctionWriter;
use super::word::Word;

/// How many objects an `alloca` makes.
enum Count {
    One,
    /// A constant, or a specialisation constant.
    Fixed(Const),
    Variable(Value),
}

#[cold]
fn read_only(space: AddressSpace) -> Error {
    let message = format_args!("SPIR-V cannot write to address space {}, which is read-only", space.0);
    Error::unsupported(message).with_hint("keep the data in global memory")
}

/// The memory operand of a load or a store that says nothing but its alignment, as most do.
#[inline(always)]
pub fn plain_memory_operand(body: &Body, inst: Inst, access: Access, flags: Flags) -> Option<[u32; 2]> {
    let is_plain =
        !access.is_atomic() && !flags.contains(Flags::VOLATILE) && body.attachments(inst).is_empty();
    access.align.filter(|_| is_plain).map(|align| [MemoryAccess::ALIGNED.bits(), align.bytes() as u32])
}

impl FunctionWriter<'_> {
    fn count(&self, alloca: Inst) -> Count {
        let Some(&count) = self.body.operands(alloca).first() else { return Count::One };
        match count.as_const().map(|constant| (constant, &self.module.constant(constant).kind)) {
            Some((_, ConstKind::Int(0 | 1) | ConstKind::Undef | ConstKind::Poison)) => Count::One,
            Some((constant, _)) => Count::Fixed(constant),
            None => Count::Variable(count),
        }
    }

    /// Writes every allocation of a fixed size, wherever it is: SPIR-V wants them first in the entry block.
    #[inline(never)]
    pub fn variables(&mut self, body: &Body) -> Result<()> {
        let mut allocas = SmallVec::<[Inst; 32]>::new();
        body.for_each(|inst, instruction| {
            if matches!(instruction.op, Op::Alloca { .. }) {
                allocas.push(inst);
            }
        });
        let mut arrays = Vec::new();
        for &inst in &allocas {
            if let Op::Alloca { ty, align } = body[inst].op {
                arrays.extend(self.variable(body, inst, ty, align)?.map(|array| (inst, array)));
            }
        }
        for (inst, array) in arrays {
            self.code.start(Opcode::Bitcast, &[Word::Type(body[inst].ty), self.word(inst), array]);
        }
        Ok(())
    }

    /// Gives the variable's id if it is an array, which `inst` must then be cast from.
    fn variable(&mut self, body: &Body, inst: Inst, ty: Type, align: Option<Align>) -> Result<Option<Word>> {
        self.code.move_to(body[inst].pos);
        if self.module.types.space(body[inst].ty) != Some(AddressSpace::PRIVATE) {
            return Err(Error::unsupported("an `alloca` is outside the private address space")
                .with_remedy(Remedy::NumberAddressSpaces)
                .at(body[inst].pos));
        }
        let (mut pointer, mut held, mut array) = (Word::Type(body[inst].ty), Word::Type(ty), None);
        match self.count(inst) {
            Count::One if !self.options.has_untyped_pointers() => {
                let class = StorageClass::Function as u32;
                let operands = [self.type_id(body[inst].ty), self.id_of(inst), self.literal(class)];
                self.code.write(Opcode::Variable, operands);
                self.align(self.word(inst), align);
                return Ok(None);
            }
            Count::One => {}
            Count::Fixed(count) => {
                let index = self.arrays.len() as u32;
                self.arrays.push((ty, count));
                held = Word::Array(index);
                if !self.options.has_untyped_pointers() {
                    (pointer, array) = (Word::ArrayPointer(index), Some(self.new_local()));
                }
            }
            Count::Variable(_) => return Ok(None),
        }
        let (result, class) =
            (array.unwrap_or_else(|| self.word(inst)), Word::Raw(StorageClass::Function as u32));
        if self.options.has_untyped_pointers() {
            self.code.start(Opcode::UntypedVariableKHR, &[pointer, result, class, held]);
        } else {
            self.code.start(Opcode::Variable, &[pointer, result, class]);
        }
        self.align(result, align);
        Ok(array)
    }

    #[inline(always)]
    fn align(&mut self, variable: Word, align: Option<Align>) {
        if let Some(align) = align {
            self.code.decorate_with_number(variable, Decoration::Alignment, align.bytes() as u32);
        }
    }

    /// Writes an allocation where it stands, if [`variables`](Self::variables) could not.
    pub fn allocation(&mut self, inst: Inst) {
        let (Count::Variable(count), Op::Alloca { align, .. }) = (self.count(inst), self.body[inst].op)
        else {
            return;
        };
        if self.options.has_untyped_pointers() {
            let ty = self.body[inst].ty;
            let array =
                self.temporary(Opcode::VariableLengthArrayINTEL, Word::TypedPointer(ty), self.word(count));
            self.code.start(Opcode::Bitcast, &[Word::Type(ty), self.word(inst), array]);
            self.align(array, align);
        } else {
            self.define(inst, Opcode::VariableLengthArrayINTEL, &[count]);
            self.align(self.word(inst), align);
        }
    }

    /// Whether the instruction's own id is a variable's, and not that of a cast.
    pub fn is_plain_variable(&self, inst: Inst) -> bool {
        matches!((self.body[inst].op, self.count(inst)), (Op::Alloca { .. }, Count::One))
    }

    /// A marker covers all of a variable by giving its size as 0, and takes only a typed pointer. An untyped variable,
    /// or an array that is reached through a cast, has none, and simply lives throughout.
    pub fn lifetime(&mut self, opcode: Opcode, pointer: Value) {
        if !self.options.has_untyped_pointers()
            && pointer.as_inst().is_some_and(|inst| self.is_plain_variable(inst))
        {
            self.code.start(opcode, &[self.word(pointer), Word::Raw(0)]);
        }
    }

    #[inline(always)]
    pub fn check_writable(&self, pointer: Value) -> Result<()> {
        match self.module.types.space(self.type_of(pointer)) {
            Some(space) if space.is_read_only() => Err(read_only(space)),
            _ => Ok(()),
        }
    }

    pub fn check_atomic(&self, opcode: Opcode, pointer: Value) -> Result<()> {
        match self.module.types.space(self.type_of(pointer)) {
            Some(space @ (AddressSpace::INPUT | AddressSpace::CODE)) => {
                let message = format_args!("SPIR-V has no atomics in address space {}", space.0);
                Err(Error::unsupported(message).with_hint("use a plain access"))
            }
            _ if opcode == Opcode::AtomicLoad => Ok(()),
            _ => self.check_writable(pointer),
        }
    }

    /// Ends a load, store or copy.
    pub fn memory_operand(&mut self, inst: Inst, align: Option<Align>) {
        let body = self.body;
        let mut mask = MemoryAccess::empty();
        mask.set(MemoryAccess::VOLATILE, body[inst].flags.contains(Flags::VOLATILE));
        mask.set(MemoryAccess::ALIGNED, align.is_some());
        let mut scopes = [None; 2];
        if body.has_attachments() {
            mask.set(
                MemoryAccess::NONTEMPORAL,
                self.module.attached(body.attachments(inst), "nontemporal").is_some(),
            );
            scopes = self.alias_scopes(inst);
            mask.set(MemoryAccess::ALIAS_SCOPE_INTEL_MASK, scopes[0].is_some());
            mask.set(MemoryAccess::NO_ALIAS_INTEL_MASK, scopes[1].is_some());
        }
        if !mask.is_empty() {
            self.code.push(Word::Enumerant(OperandKind::MemoryAccess, mask.bits()));
        }
        let align = align.map(|align| Word::Raw(align.bytes() as u32));
        align.into_iter().chain(scopes.into_iter().flatten()).for_each(|word| self.code.push(word));
    }
}
