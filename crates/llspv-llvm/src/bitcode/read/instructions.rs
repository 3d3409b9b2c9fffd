//! The records of instructions, old and new.

use llspv_ir::{Access, CastOp, Error, Flags, Op, Ordering, Result, RmwOp, SyncScope, Type};

use super::body::BodyReader;
use super::constants::{binary_op, cast_op, comparison, lookup_constant, wide_integer};
use super::record::{Fields, lookup};
use super::stream::damaged;
use super::types::address_space;
use super::unknown;
use crate::bitcode::codes::{alignment, binary_flags, bit, decode_signed, fast_math_flags, inst};
use crate::results::{self, exception_handling, not_for_kernels};

/// An instruction without its operands, which the reader collects separately.
pub(super) type Decoded = (Op, Type, Flags);

const NO_FLAGS: Flags = Flags::empty();

/// In the upper half of the first number of a `switch` from LLVM 3.2 or 3.3, whose cases are sets of ranges.
const SWITCH_WITH_RANGES: u64 = 0x4b5;

fn flag_if(number: u64, flag: Flags) -> Flags {
    if number & 1 == 1 { flag } else { NO_FLAGS }
}

fn ordering(fields: &mut Fields) -> Result<Ordering> {
    lookup(Ordering::ALL, fields.next()?, "memory ordering")
}

impl BodyReader<'_> {
    #[inline(always)]
    pub(super) fn instruction(&mut self, code: u64, mut fields: Fields) -> Result<()> {
        use inst::*;
        let fields = &mut fields;
        let (op, ty, flags) = match code {
            BINARY => self.binary(fields)?,
            CAST => self.cast(fields)?,
            COMPARE | OLD_COMPARE => self.compare(fields)?,
            SELECT | OLD_SELECT => self.select(fields, code == SELECT)?,
            UNARY => (
                Op::FNeg,
                self.typed_operand(fields)?,
                fields.next().map(|_| fast_math_flags(fields.or_zero()))?,
            ),
            FREEZE => (Op::Freeze, self.typed_operand(fields)?, NO_FLAGS),
            PHI => self.phi(fields)?,
            GEP | OLD_GEP | OLD_IN_BOUNDS_GEP => self.gep(fields, code)?,
            EXTRACT_ELEMENT | INSERT_ELEMENT | SHUFFLE => self.vector_operation(fields, code)?,
            EXTRACT_VALUE | INSERT_VALUE => self.aggregate_operation(fields, code == INSERT_VALUE)?,
            ALLOCA => self.alloca(fields)?,
            LOAD | ATOMIC_LOAD => self.load(fields, code == ATOMIC_LOAD)?,
            STORE | ATOMIC_STORE | OLD_STORE | OLD_ATOMIC_STORE => self.store(fields, code)?,
            ATOMIC_RMW | OLD_ATOMIC_RMW => self.atomic_rmw(fields, code == ATOMIC_RMW)?,
            CMPXCHG | OLD_CMPXCHG => self.cmpxchg(fields, code == CMPXCHG)?,
            FENCE => (Op::Fence(ordering(fields)?, self.scope(fields)?), Type::VOID, NO_FLAGS),
            RETURN if fields.is_empty() => (Op::Return, Type::VOID, NO_FLAGS),
            RETURN => self.typed_operand(fields).map(|_| (Op::Return, Type::VOID, NO_FLAGS))?,
            BRANCH => (self.branch(fields)?, Type::VOID, NO_FLAGS),
            SWITCH => self.switch(fields).map(|()| (Op::Switch, Type::VOID, NO_FLAGS))?,
            UNREACHABLE | RESUME => (Op::Unreachable, Type::VOID, NO_FLAGS),
            CALL => return self.call(fields),
            INVOKE => return self.invoke(fields),
            LANDING_PAD | OLD_LANDING_PAD => self.landing_pad(fields)?,
            LOCATION => return self.locate(Some(*fields)),
            SAME_LOCATION => return self.locate(None),
            DEBUG_VALUE | DEBUG_DECLARE | DEBUG_ASSIGN | DEBUG_SIMPLE_VALUE | DEBUG_DECLARE_VALUE => {
                return self.debug_record(fields, code);
            }
            DEBUG_LABEL | OPERAND_BUNDLE => return Ok(()),
            _ => return Err(refusal(code)),
        };
        self.add_numbered(op, ty, flags);
        Ok(())
    }

    #[cold]
    fn landing_pad(&mut self, fields: &mut Fields) -> Result<Decoded> {
        let ty = self.tables.ty(fields.next()?)?;
        crate::unwinding::forget_phis(self.module, &mut self.body, &self.order);
        self.operands.push(self.module.undef(ty).into());
        Ok((Op::Freeze, ty, NO_FLAGS))
    }

    #[inline]
    fn binary(&mut self, fields: &mut Fields) -> Result<Decoded> {
        let ty = self.typed_operand(fields)?;
        self.operand(fields)?;
        let op = binary_op(fields.next()?, ty)?;
        Ok((Op::Binary(op), ty, binary_flags(op, fields.or_zero())))
    }

    #[inline]
    fn cast(&mut self, fields: &mut Fields) -> Result<Decoded> {
        let (from, to) = (self.typed_operand(fields)?, self.tables.ty(fields.next()?)?);
        let number = fields.next()?;
        if number == CastOp::Bitcast as u64
            && let Some((first, between, second)) = results::regrouping_casts(self.module, from, to)
        {
            self.operands[0] = self.add(Op::Cast(first), between, NO_FLAGS).into();
            return Ok((Op::Cast(second), to, NO_FLAGS));
        }
        let op = cast_op(self.module, number, from, to)?;
        let has_flags = matches!(op, CastOp::FpTrunc | CastOp::FpExt);
        Ok((Op::Cast(op), to, if has_flags { fast_math_flags(fields.or_zero()) } else { NO_FLAGS }))
    }

    #[inline]
    fn compare(&mut self, fields: &mut Fields) -> Result<Decoded> {
        let ty = self.typed_operand(fields)?;
        self.operand(fields)?;
        let op = comparison(fields.next()?)?;
        let flags = if let Op::FCmp(_) = op { fast_math_flags(fields.or_zero()) } else { NO_FLAGS };
        Ok((op, self.module.types.shaped_like(ty, Type::BOOL), flags))
    }

    /// Collects an operand for which old records have no type, even if it is a forward reference.
    #[inline(always)]
    fn operand_typed_if(&mut self, typed: bool, fields: &mut Fields) -> Result<Option<Type>> {
        if typed { self.typed_operand(fields).map(Some) } else { self.operand(fields).map(|()| None) }
    }

    #[inline]
    fn select(&mut self, fields: &mut Fields, is_new: bool) -> Result<Decoded> {
        let ty = self.typed_operand(fields)?;
        self.operand(fields)?;
        self.operand_typed_if(is_new, fields)?;
        self.operands.swap(1, 2);
        self.operands.swap(0, 1);
        Ok((Op::Select, ty, fast_math_flags(fields.or_zero())))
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

    fn gep(&mut self, fields: &mut Fields, code: u64) -> Result<Decoded> {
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
        Ok((Op::Gep { source }, ty, flag_if(in_bounds, Flags::IN_BOUNDS)))
    }

    #[inline]
    fn vector_operation(&mut self, fields: &mut Fields, code: u64) -> Result<Decoded> {
        let vector = self.typed_operand(fields)?;
        if code != inst::EXTRACT_ELEMENT {
            self.operand(fields)?;
        }
        let last = self.operand_typed_if(code == inst::SHUFFLE || fields.len() > 1, fields)?;
        Ok(match (code, last) {
            (inst::SHUFFLE, Some(mask)) => {
                (Op::ShuffleVector, results::shuffle_type(self.module, vector, mask)?, NO_FLAGS)
            }
            (inst::EXTRACT_ELEMENT, _) => {
                (Op::ExtractElement, results::element_type(self.module, vector)?, NO_FLAGS)
            }
            _ => (Op::InsertElement, vector, NO_FLAGS),
        })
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

    fn alloca(&mut self, fields: &mut Fields) -> Result<Decoded> {
        let module = self.module;
        let (stated, _, count, bits) =
            (self.tables.ty(fields.next()?)?, fields.next()?, fields.next()?, fields.next()?);
        let ty = if bits & bit::ALLOCA_HAS_TYPE == 0 { results::pointee(module, stated)? } else { stated };
        let space = fields.optional().map_or(Ok(module.layout.alloca_space), address_space)?;
        let count = self.numbered(count)?;
        if count.as_const().and_then(|count| module.as_int(count)) != Some(1) {
            self.operands.push(count);
        }
        let align = alignment(bits & 0x1f | bits >> 3 & 0xe0);
        let pointer =
            self.constants.memo.pointer_to(module, if module.typed_pointers { ty } else { Type::I8 }, space);
        Ok((Op::Alloca { ty, align }, pointer, NO_FLAGS))
    }

    fn scope(&self, fields: &mut Fields) -> Result<SyncScope> {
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

    #[inline]
    fn load(&mut self, fields: &mut Fields, is_atomic: bool) -> Result<Decoded> {
        let pointer = self.typed_operand(fields)?;
        let states_type = fields.len() > if is_atomic { 4 } else { 2 };
        let ty = if states_type {
            self.tables.ty(fields.next()?)?
        } else {
            results::pointee(self.module, pointer)?
        };
        let (access, flags) = self.access(fields, is_atomic)?;
        Ok((Op::Load(access), ty, flags))
    }

    #[inline]
    fn store(&mut self, fields: &mut Fields, code: u64) -> Result<Decoded> {
        self.typed_operand(fields)?;
        self.operand_typed_if(matches!(code, inst::STORE | inst::ATOMIC_STORE), fields)?;
        let (access, flags) =
            self.access(fields, matches!(code, inst::ATOMIC_STORE | inst::OLD_ATOMIC_STORE))?;
        Ok((Op::Store(access), Type::VOID, flags))
    }

    /// Collects a pointer and a value of what it points to, and returns the value's type.
    fn pointer_and_value(&mut self, fields: &mut Fields, is_new: bool) -> Result<Type> {
        let pointer = self.typed_operand(fields)?;
        self.operand_typed_if(is_new, fields)?.map_or_else(|| results::pointee(self.module, pointer), Ok)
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
        let exchange = self.add(op, pair, flags);
        self.operands.clear();
        self.operands.extend([exchange.into(), llspv_ir::Value::from(self.module.i32(0))]);
        Ok((Op::ExtractValue, ty, NO_FLAGS))
    }

    #[inline]
    fn branch(&mut self, fields: &mut Fields) -> Result<Op> {
        let is_jump = fields.len() < 3;
        if !is_jump {
            self.operand(&mut Fields(&fields.0[2..]))?;
            self.block_operand(fields)?;
        }
        self.block_operand(fields)?;
        Ok(if is_jump { Op::Jump } else { Op::Branch })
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
            self.operands
                .extend([llspv_ir::Value::from(wide_integer(self.module, ty, fields.take(words)?)); 2]);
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
