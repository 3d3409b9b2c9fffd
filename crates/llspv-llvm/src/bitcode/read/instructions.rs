//! The records of the commonest instructions, which are read in the loop over a function's records.

use llspv_ir::{Access, CastOp, Flags, Op, Ordering, Result, SyncScope, Type, Value};

use super::Typed;
use super::body::BodyReader;
use super::constants::{binary_op, cast_op, comparison};
use super::record::{Fields, lookup};
use super::types::address_space;
use crate::bitcode::codes::{alignment, binary_flags, bit, fast_math_flags, inst};
use crate::results;

pub(super) const NO_FLAGS: Flags = Flags::empty();

pub(super) fn flag_if(number: u64, flag: Flags) -> Flags {
    if number & 1 == 1 { flag } else { NO_FLAGS }
}

pub(super) fn ordering(fields: &mut Fields) -> Result<Ordering> {
    lookup(Ordering::ALL, fields.next()?, "memory ordering")
}

impl BodyReader<'_> {
    #[inline(always)]
    pub(super) fn instruction(&mut self, code: u64, mut fields: Fields) -> Result<()> {
        use inst::*;
        match code {
            BINARY => self.binary(&mut fields),
            CAST => self.cast(&mut fields),
            COMPARE | OLD_COMPARE => self.compare(&mut fields),
            SELECT | OLD_SELECT => self.select(&mut fields, code == SELECT),
            GEP | OLD_GEP | OLD_IN_BOUNDS_GEP => self.gep(&mut fields, code),
            EXTRACT_ELEMENT => self.extract_element(&mut fields),
            INSERT_ELEMENT => self.insert_element(&mut fields),
            SHUFFLE => self.shuffle(&mut fields),
            ALLOCA => self.alloca(&mut fields),
            LOAD => self.load(&mut fields, false),
            STORE => self.store(&mut fields, code),
            BRANCH => self.branch(&mut fields),
            CALL => self.call(fields),
            LOCATION => self.locate(fields),
            SAME_LOCATION => {
                self.repeat_location();
                Ok(())
            }
            _ => self.other_instruction(code, fields),
        }
    }

    #[inline(always)]
    fn binary(&mut self, fields: &mut Fields) -> Result<()> {
        let (Typed { value: left, ty }, right) = (self.typed_value(fields)?, self.value(fields)?);
        let op = binary_op(fields.next()?, ty)?;
        let flags = fields.optional().map_or(NO_FLAGS, |bits| binary_flags(op, bits));
        self.add_numbered(Op::Binary(op), ty, flags, &[left, right]);
        Ok(())
    }

    #[inline(always)]
    fn cast(&mut self, fields: &mut Fields) -> Result<()> {
        let (Typed { mut value, ty: from }, to) =
            (self.typed_value(fields)?, self.tables.ty(fields.next()?)?);
        let number = fields.next()?;
        let op = if number == CastOp::Bitcast as u64
            && let Some((first, between, second)) = results::regrouping_casts(self.module, from, to)
        {
            value = self.add(Op::Cast(first), between, NO_FLAGS, &[value]).into();
            second
        } else {
            cast_op(self.module, number, from, to)?
        };
        let has_flags = matches!(op, CastOp::FpTrunc | CastOp::FpExt);
        let flags = if has_flags { fast_math_flags(fields.or_zero()) } else { NO_FLAGS };
        self.add_numbered(Op::Cast(op), to, flags, &[value]);
        Ok(())
    }

    #[inline(always)]
    fn compare(&mut self, fields: &mut Fields) -> Result<()> {
        let (left, right) = (self.typed_value(fields)?, self.value(fields)?);
        let op = comparison(fields.next()?)?;
        let flags = if let Op::FCmp(_) = op { fast_math_flags(fields.or_zero()) } else { NO_FLAGS };
        self.add_numbered(
            op,
            self.module.types.shaped_like(left.ty, Type::BOOL),
            flags,
            &[left.value, right],
        );
        Ok(())
    }

    /// An operand for which old records have no type, even if it is a forward reference.
    #[inline(always)]
    fn value_typed_if(&mut self, typed: bool, fields: &mut Fields) -> Result<Value> {
        if typed { Ok(self.typed_value(fields)?.value) } else { self.value(fields) }
    }

    #[inline(always)]
    fn select(&mut self, fields: &mut Fields, is_new: bool) -> Result<()> {
        let (Typed { value: if_true, ty }, if_false) = (self.typed_value(fields)?, self.value(fields)?);
        let condition = self.value_typed_if(is_new, fields)?;
        self.add_numbered(Op::Select, ty, fast_math_flags(fields.or_zero()), &[condition, if_true, if_false]);
        Ok(())
    }

    #[inline(always)]
    fn gep(&mut self, fields: &mut Fields, code: u64) -> Result<()> {
        self.operands.clear();
        let (in_bounds, stated) = match code {
            inst::GEP => (fields.next()?, Some(self.tables.ty(fields.next()?)?)),
            _ => ((code == inst::OLD_IN_BOUNDS_GEP).into(), None),
        };
        let base = self.typed_operand(fields)?;
        let source = stated.map_or_else(|| results::pointee(self.module, base), Ok)?;
        let mut lanes = None;
        while !fields.is_empty() {
            lanes = lanes.or(self.module.types.lanes(self.typed_operand(fields)?));
        }
        let ty = results::gep_type(self.module, source, base, &self.operands[1..], lanes)?;
        self.add_collected(Op::Gep { source }, ty, flag_if(in_bounds, Flags::IN_BOUNDS));
        Ok(())
    }

    #[inline(always)]
    fn extract_element(&mut self, fields: &mut Fields) -> Result<()> {
        let (vector, index) = (self.typed_value(fields)?, self.value_typed_if(fields.len() > 1, fields)?);
        let ty = results::element_type(self.module, vector.ty)?;
        self.add_numbered(Op::ExtractElement, ty, NO_FLAGS, &[vector.value, index]);
        Ok(())
    }

    #[inline(always)]
    fn insert_element(&mut self, fields: &mut Fields) -> Result<()> {
        let (vector, lane) = (self.typed_value(fields)?, self.value(fields)?);
        let index = self.value_typed_if(fields.len() > 1, fields)?;
        self.add_numbered(Op::InsertElement, vector.ty, NO_FLAGS, &[vector.value, lane, index]);
        Ok(())
    }

    #[inline(always)]
    fn shuffle(&mut self, fields: &mut Fields) -> Result<()> {
        let (first, second, mask) =
            (self.typed_value(fields)?, self.value(fields)?, self.typed_value(fields)?);
        let ty = results::shuffle_type(self.module, first.ty, mask.ty)?;
        self.add_numbered(Op::ShuffleVector, ty, NO_FLAGS, &[first.value, second, mask.value]);
        Ok(())
    }

    #[inline(always)]
    fn alloca(&mut self, fields: &mut Fields) -> Result<()> {
        let module = self.module;
        let (stated, _, count, bits) =
            (self.tables.ty(fields.next()?)?, fields.next()?, fields.next()?, fields.next()?);
        let ty = if bits & bit::ALLOCA_HAS_TYPE == 0 { results::pointee(module, stated)? } else { stated };
        let space = fields.optional().map_or(Ok(module.layout.alloca_space), address_space)?;
        let count = self.numbered(count)?;
        let is_one = count.as_const().and_then(|count| module.as_int(count)) == Some(1);
        let op = Op::Alloca { ty, align: alignment(bits & 0x1f | bits >> 3 & 0xe0) };
        let pointer = module.types.pointer_to(if module.typed_pointers { ty } else { Type::I8 }, space);
        self.add_numbered(op, pointer, NO_FLAGS, (!is_one).then_some(count).as_slice());
        Ok(())
    }

    pub(super) fn scope(&self, fields: &mut Fields) -> Result<SyncScope> {
        lookup(&self.tables.scopes, fields.next()?, "synchronisation scope")
    }

    /// Reads the fields that follow the operands of a load or store.
    #[inline(always)]
    fn access(&self, fields: &mut Fields, is_atomic: bool) -> Result<(Access, Flags)> {
        let (mut access, volatile) = (Access::plain(alignment(fields.next()?)), fields.next()?);
        if is_atomic {
            (access.ordering, access.scope) = (ordering(fields)?, self.scope(fields)?);
        }
        Ok((access, flag_if(volatile, Flags::VOLATILE)))
    }

    #[inline(always)]
    pub(super) fn load(&mut self, fields: &mut Fields, is_atomic: bool) -> Result<()> {
        let pointer = self.typed_value(fields)?;
        let states_type = fields.len() > if is_atomic { 4 } else { 2 };
        let ty = if states_type {
            self.tables.ty(fields.next()?)?
        } else {
            results::pointee(self.module, pointer.ty)?
        };
        let (access, flags) = self.access(fields, is_atomic)?;
        self.add_numbered(Op::Load(access), ty, flags, &[pointer.value]);
        Ok(())
    }

    #[inline(always)]
    pub(super) fn store(&mut self, fields: &mut Fields, code: u64) -> Result<()> {
        let pointer = self.typed_value(fields)?.value;
        let value = self.value_typed_if(matches!(code, inst::STORE | inst::ATOMIC_STORE), fields)?;
        let (access, flags) =
            self.access(fields, matches!(code, inst::ATOMIC_STORE | inst::OLD_ATOMIC_STORE))?;
        self.add_numbered(Op::Store(access), Type::VOID, flags, &[pointer, value]);
        Ok(())
    }

    #[inline(always)]
    fn branch(&mut self, fields: &mut Fields) -> Result<()> {
        let first = self.block(fields.next()?)?;
        if fields.len() < 2 {
            self.add_numbered(Op::Jump, Type::VOID, NO_FLAGS, &[first]);
        } else {
            let (second, condition) = (self.block(fields.next()?)?, self.value(fields)?);
            self.add_numbered(Op::Branch, Type::VOID, NO_FLAGS, &[condition, first, second]);
        }
        Ok(())
    }
}
