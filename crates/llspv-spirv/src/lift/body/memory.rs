//! Variables, addresses and accesses.

use llspv_grammar::{Instruction, MemoryAccess, Opcode, OperandKind, StorageClass};
use llspv_ir::{
    Access, Align, BinaryOp, CastOp, Error, Flags, Inst, IntPredicate, Intrinsic, Op, Operands, Result, Type,
    TypeKind, Value,
};

use super::BodyLifter;
use crate::lift::decorations::alignment;
use crate::lift::ids::Def;
use crate::lift::stored_bools::{from_stored, stored_type};
use crate::lift::{Held, exactly, leading};

/// A memory operand with its parameters.
#[derive(Clone, Copy, Default)]
struct MemoryOperand {
    mask: MemoryAccess,
    align: Option<Align>,
    alias_scope: Option<u32>,
    no_alias: Option<u32>,
}

/// The access of a memory operand that states just an alignment, as most do.
#[inline(always)]
fn plain_access(mask: u32, bytes: u32) -> Option<Access> {
    Align::new(bytes.into())
        .filter(|_| mask == MemoryAccess::ALIGNED.bits())
        .map(|align| Access::plain(Some(align)))
}

impl BodyLifter<'_, '_> {
    /// `None` if the instruction has no plain form.
    #[inline]
    pub(super) fn memory(&mut self, instruction: &Instruction, ty: Type) -> Result<Option<Value>> {
        use Opcode::*;
        Ok(Some(match instruction.opcode {
            Variable | UntypedVariableKHR => self.variable(instruction, ty)?,
            AccessChain
            | InBoundsAccessChain
            | PtrAccessChain
            | InBoundsPtrAccessChain
            | UntypedAccessChainKHR
            | UntypedInBoundsAccessChainKHR
            | UntypedPtrAccessChainKHR
            | UntypedInBoundsPtrAccessChainKHR => {
                return self.access_chain(instruction, ty);
            }
            PtrEqual => self.push_ids::<2>(Op::ICmp(IntPredicate::Eq), ty, instruction)?,
            PtrNotEqual => self.push_ids::<2>(Op::ICmp(IntPredicate::Ne), ty, instruction)?,
            PtrDiff => self.pointer_difference(instruction, ty)?,
            SizeOf => {
                let [id] = exactly(instruction)?;
                let pointer =
                    self.type_at(id).or_else(|_| self.value(id).map(|value| self.b.type_of(value)))?;
                self.b.int(ty, self.b.module.size_of(self.pointee(pointer)?))
            }
            VariableLengthArrayINTEL | UntypedVariableLengthArrayINTEL => {
                let (element, count) = match *instruction.operands {
                    [element, count] => (self.stored_type_at(element)?, count),
                    _ => (self.pointee(ty)?, exactly::<1>(instruction)?[0]),
                };
                let count = self.value(count)?;
                self.allocate(element, &[count])
            }
            SaveMemoryINTEL => self.b.intrinsic(Intrinsic::StackSave, ty, &[]),
            MaskedGatherINTEL => self.gather(instruction, ty)?,
            _ => return Ok(None),
        }))
    }

    #[inline]
    pub(super) fn memory_statement(&mut self, instruction: &Instruction) -> Result<()> {
        match instruction.opcode {
            Opcode::CopyMemory | Opcode::CopyMemorySized => self.copy(instruction)?,
            Opcode::RestoreMemoryINTEL => {
                self.push_ids::<1>(Op::Intrinsic(Intrinsic::StackRestore), Type::VOID, instruction)?;
            }
            Opcode::MaskedScatterINTEL => {
                let [values, pointers, align, mask] = exactly(instruction)?;
                let operands = [
                    self.value(values)?,
                    self.value(pointers)?,
                    self.lane_alignment(align)?,
                    self.value(mask)?,
                ];
                self.b.intrinsic(Intrinsic::MaskedScatter, Type::VOID, &operands);
            }
            _ => self.lifetime(instruction)?,
        }
        Ok(())
    }

    #[inline]
    fn pointee(&self, pointer: Type) -> Result<Type> {
        let types = &self.b.module.types;
        types
            .pointee(types.scalar(pointer))
            .ok_or_else(|| Error::invalid("an operand that must be a pointer is none"))
    }

    /// Takes a memory operand from the front of `words`, if any are left.
    fn memory_operand(&mut self, words: &mut &[u32]) -> Result<MemoryOperand> {
        let Some(&mask) = words.split_off_first() else { return Ok(MemoryOperand::default()) };
        let mask = MemoryAccess::from_bits_retain(mask);
        if !(MemoryAccess::VOLATILE | MemoryAccess::ALIGNED).contains(mask) {
            self.scratch.environment.admit_enumerant(OperandKind::MemoryAccess, mask.bits())?;
        }
        let mut parameter = |bit: MemoryAccess| {
            let missing = || Error::invalid("a memory operand lacks a parameter");
            mask.contains(bit).then(|| words.split_off_first().copied().ok_or_else(missing)).transpose()
        };
        // Some producers write an alignment of zero for none.
        let align = parameter(MemoryAccess::ALIGNED)?.filter(|&bytes| bytes != 0);
        let align = align.map(|bytes| alignment(bytes.into())).transpose()?;
        if mask.intersects(MemoryAccess::MAKE_POINTER_AVAILABLE | MemoryAccess::MAKE_POINTER_VISIBLE) {
            return Err(Error::unsupported("OpenCL has no memory operands of the Vulkan memory model"));
        }
        let alias_scope = parameter(MemoryAccess::ALIAS_SCOPE_INTEL_MASK)?;
        Ok(MemoryOperand {
            mask,
            align,
            alias_scope,
            no_alias: parameter(MemoryAccess::NO_ALIAS_INTEL_MASK)?,
        })
    }

    fn access(&mut self, op: Op, ty: Type, operands: &[Value], memory: MemoryOperand) -> Result<Inst> {
        let inst = self.b.add(op, Flags::empty(), ty, operands);
        if !MemoryAccess::ALIGNED.contains(memory.mask) {
            self.describe_access(inst, memory)?;
        }
        Ok(inst)
    }

    fn describe_access(&mut self, inst: Inst, memory: MemoryOperand) -> Result<()> {
        let module = self.b.module;
        self.b.body[inst].flags.set(Flags::VOLATILE, memory.mask.contains(MemoryAccess::VOLATILE));
        if memory.mask.contains(MemoryAccess::NONTEMPORAL) {
            let node = module.new_md_tuple([module.new_md_constant(module.i32(1))]);
            self.b.body.attach(inst, module.new_attachment("nontemporal", node));
        }
        memory.alias_scope.map_or(Ok(()), |id| self.attach_scopes(inst, "alias.scope", id))?;
        memory.no_alias.map_or(Ok(()), |id| self.attach_scopes(inst, "noalias", id))
    }

    #[inline(always)]
    pub(super) fn store(&mut self, instruction: &Instruction) -> Result<()> {
        let ([pointer, value], rest) = leading(instruction)?;
        let operands = [self.address(pointer)?, self.stored_value(value)?];
        match *rest {
            [mask, bytes] if let Some(access) = plain_access(mask, bytes) => {
                self.b.add(Op::Store(access), Flags::empty(), Type::VOID, &operands);
                Ok(())
            }
            _ => self.unusual_store(operands, rest),
        }
    }

    #[inline(never)]
    fn unusual_store(&mut self, operands: [Value; 2], mut words: &[u32]) -> Result<()> {
        let memory = self.memory_operand(&mut words)?;
        self.access(Op::Store(Access::plain(memory.align)), Type::VOID, &operands, memory).map(drop)
    }

    #[inline(always)]
    pub(super) fn load(&mut self, instruction: &Instruction) -> Result<()> {
        let ty = self.type_at(instruction.result_type)?;
        if let &[pointer, mask, bytes] = instruction.operands
            && let Some(pointer) = self.local_address(pointer)
            && let Some(access) = plain_access(mask, bytes)
            && stored_type(&self.b.module.types, ty) == ty
        {
            let inst = self.b.add(Op::Load(access), Flags::empty(), ty, &[pointer]);
            return self.define_new(instruction, ty, inst);
        }
        let first_new = self.b.body.inst_count();
        let value = self.unusual_load(*instruction, ty)?;
        self.define(*instruction, ty, value, first_new)
    }

    #[inline(never)]
    fn unusual_load(&mut self, instruction: Instruction, ty: Type) -> Result<Value> {
        let ([pointer], mut rest) = leading(&instruction)?;
        let module = self.b.module;
        let stored = stored_type(&module.types, ty);
        if let Def::Computed(address) = self.source.ids.get(pointer)
            && let Some(&held) = self.source.replaced.get(&address)
            && module.types.pointee(module.constant(address).ty) == Some(stored)
        {
            let value = match held {
                Held::BuiltIn(built_in) => self.b.push(Op::BuiltIn(built_in), ty, &[]),
                Held::Computed(constant) | Held::Initial(constant) => self.computed_value(constant),
            };
            return Ok(from_stored(&mut self.b, value, ty));
        }
        let (pointer, memory) = (self.address(pointer)?, self.memory_operand(&mut rest)?);
        let load = self.access(Op::Load(Access::plain(memory.align)), stored, &[pointer], memory)?;
        Ok(from_stored(&mut self.b, load.into(), ty))
    }

    /// One memory operand is for both pointers; of two, the first is for the target.
    fn copy(&mut self, instruction: &Instruction) -> Result<()> {
        let ([target, source], mut rest) = leading(instruction)?;
        let (target, source, module) = (self.value(target)?, self.value(source)?, self.b.module);
        let (size, natural) = if instruction.opcode == Opcode::CopyMemorySized {
            let size =
                rest.split_off_first().ok_or_else(|| Error::invalid("OpCopyMemorySized has no size"))?;
            (self.value(*size)?, Align::ONE)
        } else {
            // An untyped pointer passes for one to bytes, so the other pointer gives the type.
            let [first, second] =
                [self.pointee(self.b.type_of(target))?, self.pointee(self.b.type_of(source))?];
            let ty = if first == Type::I8 { second } else { first };
            (self.b.int(module.size_type(), module.store_size_of(ty)), module.align_of(ty))
        };
        let written = self.memory_operand(&mut rest)?;
        let read = if rest.is_empty() { written } else { self.memory_operand(&mut rest)? };
        let op =
            Op::MemCopy { target: written.align.unwrap_or(natural), source: read.align.unwrap_or(natural) };
        let memory = MemoryOperand { mask: written.mask | read.mask, ..written };
        self.access(op, Type::VOID, &[target, source, size], memory).map(drop)
    }

    #[inline(always)]
    fn allocate(&mut self, ty: Type, count: &[Value]) -> Value {
        let pointer = self.b.module.types.pointer_to(ty, llspv_ir::AddressSpace::PRIVATE);
        let align = *self.scratch.alignments.slot(ty).get_or_insert_with(|| self.b.module.align_of(ty));
        self.b.add(Op::Alloca { ty, align: Some(align) }, Flags::empty(), pointer, count).into()
    }

    fn variable(&mut self, instruction: &Instruction, pointer: Type) -> Result<Value> {
        let ([class], rest) = leading(instruction)?;
        if class != StorageClass::Function as u32 {
            return Err(Error::invalid("a variable in a function is not in the Function storage class"));
        }
        let (ty, initializer) = match (instruction.opcode, rest) {
            (Opcode::UntypedVariableKHR, [ty, initializer @ ..]) => {
                (self.stored_type_at(*ty)?, initializer.first())
            }
            (_, initializer) => (self.pointee(pointer)?, initializer.first()),
        };
        if !self.source.open_lengths.is_empty()
            && let Some(&length) = self.source.open_lengths.get(&instruction.result_type)
        {
            let (element, count) = (self.b.module.types.member(ty, 0).unwrap_or(ty), self.value(length)?);
            let elements = self.allocate(element, &[count]);
            return Ok(self.b.point_to(elements, ty));
        }
        let variable = self.allocate(ty, &[]);
        if let Some(&initializer) = initializer {
            let value = self.stored_value(initializer)?;
            // The variable's decoration may yet lower its alignment.
            let is_decorated = self.source.ids.latest_decoration(instruction.result).is_some();
            self.b.store(variable, value, if is_decorated { Align::ONE } else { self.b.module.align_of(ty) });
        }
        Ok(variable)
    }

    /// `None` for a chain into a cooperative matrix.
    #[inline]
    fn access_chain(&mut self, instruction: &Instruction, ty: Type) -> Result<Option<Value>> {
        use Opcode::*;
        let (opcode, module) = (instruction.opcode, self.b.module);
        let is_untyped =
            !matches!(opcode, AccessChain | InBoundsAccessChain | PtrAccessChain | InBoundsPtrAccessChain);
        let ([first], rest) = leading(instruction)?;
        let ids = if is_untyped { rest } else { instruction.operands };
        let (&base, indices) =
            ids.split_first().ok_or_else(|| Error::invalid(format_args!("{opcode} has no base")))?;
        let (base, base_type) = self.typed_address(base)?;
        let mut operands = Operands::new();
        operands.push(base);
        for &index in indices {
            operands.push(self.value(index)?);
        }
        let source = if is_untyped { self.stored_type_at(first)? } else { self.pointee(base_type)? };
        if matches!(
            opcode,
            AccessChain | InBoundsAccessChain | UntypedAccessChainKHR | UntypedInBoundsAccessChainKHR
        ) {
            operands.insert(1, self.b.i32(0));
        }
        if operands.len() > 2 && source.is_handle() {
            return Ok(None);
        }
        self.narrow_member_indices(source, &mut operands)?;
        let ty = match (&module.types[ty], module.types.space(base_type)) {
            (&TypeKind::Pointer { pointee, space }, Some(actual)) if space != actual => {
                module.types.pointer_to(pointee, actual)
            }
            _ => ty,
        };
        let is_in_bounds = matches!(
            opcode,
            InBoundsAccessChain
                | InBoundsPtrAccessChain
                | UntypedInBoundsAccessChainKHR
                | UntypedInBoundsPtrAccessChainKHR
        );
        let flags = if is_in_bounds { Flags::IN_BOUNDS } else { Flags::empty() };
        Ok(Some(self.b.add(Op::Gep { source }, flags, ty, &operands).into()))
    }

    /// LLVM numbers a struct's members with `i32` alone.
    fn narrow_member_indices(&self, mut ty: Type, operands: &mut Operands) -> Result<()> {
        let types = &self.b.module.types;
        for index in operands.iter_mut().skip(2) {
            let number = if ty.is_struct() { self.b.as_int(*index) } else { Some(0) };
            let member = number.and_then(|number| types.member(ty, number));
            let member =
                member.ok_or_else(|| Error::invalid("an index of an access chain does not fit its type"))?;
            if let Some(number) = number.filter(|_| ty.is_struct() && self.b.type_of(*index) != Type::I32) {
                *index = self.b.i32(number as u32);
            }
            ty = member;
        }
        Ok(())
    }

    fn pointer_difference(&mut self, instruction: &Instruction, ty: Type) -> Result<Value> {
        let pointers = self.values::<2>(instruction)?;
        let stride = self.b.module.size_of(self.pointee(self.b.type_of(pointers[0]))?);
        let b = &mut self.b;
        let [left, right] = pointers.map(|pointer| b.cast(CastOp::PtrToInt, pointer, b.module.size_type()));
        let bytes = b.binary(BinaryOp::Sub, left, right);
        let elements = if stride > 1 { b.binary_int(BinaryOp::SDiv, bytes, stride) } else { bytes };
        Ok(b.sext_or_trunc(elements, ty))
    }

    fn gather(&mut self, instruction: &Instruction, ty: Type) -> Result<Value> {
        let [pointers, align, mask, fill] = exactly(instruction)?;
        let mut fill = self.value(fill)?;
        if self.b.type_of(fill) != ty {
            fill = self.b.splat(fill, ty);
        }
        let operands = [self.value(pointers)?, self.lane_alignment(align)?, self.value(mask)?, fill];
        Ok(self.b.intrinsic(Intrinsic::MaskedGather, ty, &operands))
    }

    /// The alignment of a gather or a scatter, where zero means that none is known.
    fn lane_alignment(&self, bytes: u32) -> Result<Value> {
        Ok(self.b.i32(alignment(bytes.max(1).into())?.bytes() as u32))
    }

    /// LLVM marks the lifetime of whole variables only.
    fn lifetime(&mut self, instruction: &Instruction) -> Result<()> {
        let [pointer, size] = exactly(instruction)?;
        let mut pointer = self.address(pointer)?;
        let (body, module) = (&*self.b.body, self.b.module);
        for _ in 0..llspv_ir::limits::NESTING {
            match pointer.as_inst() {
                Some(cast) if matches!(body[cast].op, Op::Cast(CastOp::Bitcast | CastOp::AddrSpaceCast)) => {
                    pointer = body.operands(cast)[0];
                }
                _ => break,
            }
        }
        match pointer.as_inst().map(|inst| body[inst].op) {
            Some(Op::Alloca { ty, .. }) if size == 0 || u64::from(size) >= module.store_size_of(ty) => {
                let starts = instruction.opcode == Opcode::LifetimeStart;
                self.b.intrinsic(
                    if starts { Intrinsic::LifetimeStart } else { Intrinsic::LifetimeEnd },
                    Type::VOID,
                    &[pointer],
                );
            }
            _ => self.has_partial_lifetimes = true,
        }
        Ok(())
    }
}
