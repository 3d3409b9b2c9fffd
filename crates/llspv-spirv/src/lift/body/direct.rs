//! A short way for the commonest instructions, in the forms in which each is just one of the IR's with the same result
//! type. Any other form, and any fault, is left to the general way.

use llspv_grammar::{Instruction, Opcode};
use llspv_ir::{Flags, Inst, Op, Result, Type, TypeKind};

use super::BodyLifter;

impl BodyLifter<'_, '_> {
    #[inline(always)]
    pub(super) fn direct_instruction(&mut self, instruction: &Instruction) -> Result<Option<Inst>> {
        let ty = || self.type_at(instruction.result_type);
        match (instruction.opcode, instruction.operands) {
            (Opcode::CompositeExtract, &[vector, lane]) => self.extract_lane(ty()?, vector, lane),
            (Opcode::CompositeInsert, &[part, vector, lane]) => self.insert_lane(ty()?, part, vector, lane),
            (opcode @ (Opcode::PtrAccessChain | Opcode::InBoundsPtrAccessChain), &[base, index]) => {
                let flags = if opcode == Opcode::PtrAccessChain { Flags::empty() } else { Flags::IN_BOUNDS };
                self.element_address(ty()?, flags, base, index)
            }
            (opcode, &[left, right]) if let Some(op) = self.binary_form(opcode) => {
                self.binary(op, ty()?, left, right)
            }
            _ => Ok(None),
        }
    }

    #[inline(always)]
    fn binary(&mut self, op: Op, ty: Type, left: u32, right: u32) -> Result<Option<Inst>> {
        if ty.is_handle() {
            return Ok(None);
        }
        let operands = [self.value(left)?, self.value(right)?];
        Ok((!self.b.type_of(operands[0]).is_handle()).then(|| self.b.add(op, Flags::empty(), ty, &operands)))
    }

    #[inline(always)]
    fn extract_lane(&mut self, ty: Type, vector: u32, lane: u32) -> Result<Option<Inst>> {
        let vector = self.value(vector)?;
        if !self.b.body.source(vector).is_some_and(|source| self.has_lane(source.ty, lane, ty)) {
            return Ok(None);
        }
        Ok(Some(self.b.add(Op::ExtractElement, Flags::empty(), ty, &[vector, self.b.i32(lane)])))
    }

    #[inline(always)]
    fn insert_lane(&mut self, ty: Type, part: u32, vector: u32, lane: u32) -> Result<Option<Inst>> {
        // Asking for a pointer may build a cast, which the general way would then build again.
        if !ty.is_vector() || ty.has_pointers() {
            return Ok(None);
        }
        let (part, vector) = (self.value(part)?, self.value(vector)?);
        if self.b.type_of(vector) != ty || !self.has_lane(ty, lane, self.b.type_of(part)) {
            return Ok(None);
        }
        Ok(Some(self.b.add(Op::InsertElement, Flags::empty(), ty, &[vector, part, self.b.i32(lane)])))
    }

    /// Whether `vector` is a vector of `element`s that has this lane.
    #[inline(always)]
    fn has_lane(&self, vector: Type, lane: u32, element: Type) -> bool {
        matches!(self.b.module.types[vector], TypeKind::Vector { element: own, len } if own == element && lane < len)
    }

    #[inline(always)]
    fn element_address(&mut self, ty: Type, flags: Flags, base: u32, index: u32) -> Result<Option<Inst>> {
        let (base, base_type) = self.typed_address(base)?;
        let Some(source) = self.b.module.types.pointee(ty).filter(|_| base_type == ty) else {
            return Ok(None);
        };
        let operands = [base, self.value(index)?];
        Ok(Some(self.b.add(Op::Gep { source }, flags, ty, &operands)))
    }
}
