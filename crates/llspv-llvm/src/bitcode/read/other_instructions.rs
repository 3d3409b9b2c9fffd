//! The records of the other instructions, old and new.

use llspv_ir::{Access, Error, Flags, Inst, Op, Ordering, Result, RmwOp, Type, Value};

use super::body::BodyReader;
use super::constants::{lookup_constant, wide_integer};
use super::instructions::{NO_FLAGS, flag_if, ordering};
use super::record::{Fields, lookup};
use super::stream::damaged;
use super::unknown;
use crate::bitcode::codes::{alignment, decode_signed, fast_math_flags, inst};
use crate::results::{self, exception_handling, not_for_kernels};

/// An instruction without its operands, which the reader collects separately.
type Decoded = (Op, Type, Flags);

/// In the upper half of the first number of a `switch` from LLVM 3.2 or 3.3, whose cases are sets of ranges.
const SWITCH_WITH_RANGES: u64 = 0x4b5;

impl BodyReader<'_> {
    #[inline(never)]
    pub(super) fn other_instruction(&mut self, code: u64, mut fields: Fields) -> Result<()> {
        use inst::*;
        let fields = &mut fields;
        self.operands.clear();
        let (op, ty, flags) = match code {
            UNARY => (
                Op::FNeg,
                self.typed_operand(fields)?,
                fields.next().map(|_| fast_math_flags(fields.or_zero()))?,
            ),
            FREEZE => (Op::Freeze, self.typed_operand(fields)?, NO_FLAGS),
            PHI => self.phi(fields)?,
            EXTRACT_VALUE | INSERT_VALUE => self.aggregate_operation(fields, code == INSERT_VALUE)?,
            ATOMIC_LOAD => return self.load(fields, true),
            ATOMIC_STORE | OLD_STORE | OLD_ATOMIC_STORE => return self.store(fields, code),
            ATOMIC_RMW | OLD_ATOMIC_RMW => self.atomic_rmw(fields, code == ATOMIC_RMW)?,
            CMPXCHG | OLD_CMPXCHG => self.cmpxchg(fields, code == CMPXCHG)?,
            FENCE => (Op::Fence(ordering(fields)?, self.scope(fields)?), Type::VOID, NO_FLAGS),
            RETURN if fields.is_empty() => (Op::Return, Type::VOID, NO_FLAGS),
            RETURN => self.typed_operand(fields).map(|_| (Op::Return, Type::VOID, NO_FLAGS))?,
            SWITCH => self.switch(fields).map(|()| (Op::Switch, Type::VOID, NO_FLAGS))?,
            UNREACHABLE | RESUME => (Op::Unreachable, Type::VOID, NO_FLAGS),
            INVOKE => return self.invoke(fields),
            LANDING_PAD | OLD_LANDING_PAD => self.landing_pad(fields)?,
            DEBUG_VALUE | DEBUG_DECLARE | DEBUG_ASSIGN | DEBUG_SIMPLE_VALUE | DEBUG_DECLARE_VALUE => {
                return self.debug_record(fields, code);
            }
            DEBUG_LABEL | OPERAND_BUNDLE => return Ok(()),
            _ => return Err(refusal(code)),
        };
        self.add_collected(op, ty, flags);
        Ok(())
    }

    #[cold]
    fn landing_pad(&mut self, fields: &mut Fields) -> Result<Decoded> {
        let ty = self.tables.ty(fields.next()?)?;
        let before = (0..self.body.inst_count()).map(Inst::new);
        crate::unwinding::forget_phis(self.module, &mut self.body, before);
        self.operands.push(self.module.undef(ty).into());
        Ok((Op::Freeze, ty, NO_FLAGS))
    }

    fn phi(&mut self, fields: &mut Fields) -> Result<Decoded> {
        let ty = self.tables.ty(fields.next()?)?;
        while fields.len() >= 2 {
            let operand = fields.next()?;
            let number =
                if self.tables.version == 0 { operand } else { self.absolute(decode_signed(operand) as u64) };
            self.numbered(number).map(|value| self.operands.push(value))?;
            self.block_operand(fields)?;
        }
        Ok((Op::Phi, ty, fast_math_flags(fields.or_zero())))
    }

    fn aggregate_operation(&mut self, fields: &mut Fields, inserts: bool) -> Result<Decoded> {
        let whole = self.typed_operand(fields)?;
        if inserts {
            self.typed_operand(fields)?;
        }
        for &index in fields.0 {
            let index = u32::try_from(index).map_err(|_| damaged("an index needs over 32 bits"))?;
            self.operands.push(self.module.i32(index).into());
        }
        Ok(match inserts {
            true => (Op::InsertValue, whole, NO_FLAGS),
            false => {
                (Op::ExtractValue, results::member_type(self.module, whole, &self.operands[1..])?, NO_FLAGS)
            }
        })
    }

    /// Collects a pointer and a value of what it points to, and returns the value's type.
    fn pointer_and_value(&mut self, fields: &mut Fields, is_new: bool) -> Result<Type> {
        let pointer = self.typed_operand(fields)?;
        if is_new {
            return self.typed_operand(fields);
        }
        self.operand(fields)?;
        results::pointee(self.module, pointer)
    }

    fn atomic_rmw(&mut self, fields: &mut Fields, is_new: bool) -> Result<Decoded> {
        let ty = self.pointer_and_value(fields, is_new)?;
        let number = fields.next()?;
        let op = lookup(RmwOp::ALL, number & 0x1f, "atomic operation")?;
        let (volatile, ordering, scope) = (fields.next()?, ordering(fields)?, self.scope(fields)?);
        let access = Access { align: alignment(fields.or_zero()), ordering, scope };
        let flags = flag_if(volatile, Flags::VOLATILE) | flag_if(number >> 5, Flags::ELEMENTWISE);
        Ok((Op::AtomicRmw(op, access), ty, flags))
    }

    fn cmpxchg(&mut self, fields: &mut Fields, is_new: bool) -> Result<Decoded> {
        let ty = self.pointer_and_value(fields, is_new)?;
        self.operand(fields)?;
        let (volatile, success, scope) = (fields.next()?, ordering(fields)?, self.scope(fields)?);
        let failure = match success {
            _ if !fields.is_empty() => ordering(fields)?,
            Ordering::AcquireRelease => Ordering::Acquire,
            Ordering::Release => Ordering::Monotonic,
            same => same,
        };
        let weak = fields.optional();
        let access = Access { align: alignment(fields.or_zero()), ordering: success, scope };
        let (op, pair) = (Op::CmpXchg { access, failure }, results::cmpxchg_type(self.module, ty));
        let flags = flag_if(volatile, Flags::VOLATILE) | flag_if(weak.unwrap_or(0), Flags::WEAK);
        if weak.is_some() {
            return Ok((op, pair, flags));
        }
        // Before LLVM 3.5, the result was the old value alone.
        let operands = std::mem::take(&mut self.operands);
        let exchange = self.add(op, pair, flags, &operands);
        self.operands.extend([exchange.into(), Value::from(self.module.i32(0))]);
        Ok((Op::ExtractValue, ty, NO_FLAGS))
    }

    fn switch(&mut self, fields: &mut Fields) -> Result<()> {
        let first = fields.next()?;
        let has_ranges = first >> 16 == SWITCH_WITH_RANGES;
        let ty = self.tables.ty(if has_ranges { fields.next()? } else { first })?;
        self.operand(fields)?;
        self.block_operand(fields)?;
        if has_ranges {
            return (0..fields.next()?).try_for_each(|_| self.case_set(fields, ty));
        }
        while let Some(case) = fields.optional() {
            self.operands.push(lookup_constant(&self.values, case)?.into());
            self.block_operand(fields)?;
        }
        Ok(())
    }

    /// Several cases with one target.
    fn case_set(&mut self, fields: &mut Fields, ty: Type) -> Result<()> {
        let start = self.operands.len();
        for _ in 0..fields.next()? {
            if fields.next()? == 0 {
                return Err(Error::unsupported("a `switch` has a range of values as one case"));
            }
            let words = if self.module.types.int_bits(ty) > Some(64) { fields.next()? } else { 1 };
            self.operands.extend([Value::from(wide_integer(self.module, ty, fields.take(words)?)); 2]);
        }
        let target = self.block(fields.next()?)?;
        self.operands[start..].chunks_exact_mut(2).for_each(|case| case[1] = target);
        Ok(())
    }
}

#[cold]
fn refusal(code: u64) -> Error {
    match code {
        inst::CLEANUP_RETURN..=inst::CATCH_SWITCH => {
            let names = ["cleanupret", "catchret", "catchpad", "cleanuppad", "catchswitch"];
            exception_handling(names[(code - inst::CLEANUP_RETURN) as usize])
        }
        inst::VA_ARG => not_for_kernels("`va_arg`"),
        inst::INDIRECT_BRANCH => not_for_kernels("`indirectbr`"),
        inst::CALL_BRANCH => not_for_kernels("`callbr`"),
        _ => unknown("instruction", code),
    }
}
