//! Where the output has opaque pointers, an `OpBitcast` that only changes a pointee becomes an instruction only for a user that
//! needs the pointee. Most users are loads, stores and access chains, and a third of a module's instructions can be such casts.

use llspv_grammar::{Instruction, Opcode};
use llspv_ir::{Op, Result, Type, TypeKind, Types, Value};

use super::BodyLifter;
use crate::lift::Source;
use crate::lift::ids::Def;

impl BodyLifter<'_, '_> {
    /// As [`value`](Self::value), for a user to which a pointer's pointee means nothing.
    #[inline(always)]
    pub(super) fn address(&mut self, id: u32) -> Result<Value> {
        match self.local_address(id) {
            Some(value) => Ok(value),
            None => self.value(id),
        }
    }

    /// The [`address`](Self::address) that an earlier instruction of this function gave.
    #[inline(always)]
    pub(super) fn local_address(&self, id: u32) -> Option<Value> {
        known_address(self.source, &self.scratch.locals, self.start, id).filter(|it| it.as_block().is_none())
    }

    /// An [`address`](Self::address), and the type that the module gives it.
    #[inline(always)]
    pub(super) fn typed_address(&mut self, id: u32) -> Result<(Value, Type)> {
        if let Def::Local(offset) = self.source.ids.get(id)
            && let Some(pointer) = self.skipped_cast(offset)
        {
            return Ok((pointer, self.type_at(self.source.words[offset as usize + 1])?));
        }
        self.value(id).map(|value| (value, self.b.type_of(value)))
    }

    /// Whether the cast needs no instruction yet. It has four words and so two slots, of which the second holds its operand.
    #[inline(always)]
    pub(super) fn skip_cast(&mut self, cast: &Instruction) -> Result<bool> {
        let (&[operand], slot) = (cast.operands, (cast.offset - self.start) / 2) else { return Ok(false) };
        let (ty, types) = (self.type_at(cast.result_type)?, &self.b.module.types);
        if !types.is_pointer(ty)
            || self.scratch.locals[slot].is_some()
            || !self.source.ids.is_bare(cast.result)
        {
            return Ok(false);
        }
        let pointer = self.address(operand)?;
        let is_skipped = match self.b.body.source(pointer) {
            Some(source) => !matches!(source.op, Op::Freeze) && differ_only_in_data(types, ty, source.ty),
            None => false,
        };
        self.scratch.locals[slot + 1] = is_skipped.then_some(pointer);
        Ok(is_skipped)
    }

    /// The operand of the instruction at `offset`, if that is a cast that was [skipped](Self::skip_cast).
    #[inline(always)]
    pub(super) fn skipped_cast(&self, offset: u32) -> Option<Value> {
        let (locals, slot) = (&self.scratch.locals, (offset as usize).wrapping_sub(self.start) / 2);
        if locals.get(slot)?.is_some() { None } else { operand_of_cast(self.source, locals, offset, slot) }
    }
}

/// Whether two pointers are in one space, and point to data. A pointer to a function may yet move to a space of its own.
#[inline(always)]
fn differ_only_in_data(types: &Types, first: Type, second: Type) -> bool {
    match (&types[first], &types[second]) {
        (TypeKind::Pointer { space, pointee }, TypeKind::Pointer { space: other, pointee: old }) => {
            space == other && pointee.is_storable() && old.is_storable()
        }
        _ => false,
    }
}

/// What a result of the function at `start` has been lifted to or, if it is a skipped cast, its operand.
#[inline(always)]
pub(super) fn known_address(
    source: &Source,
    locals: &[Option<Value>],
    start: usize,
    id: u32,
) -> Option<Value> {
    let Def::Local(offset) = source.ids.get(id) else { return None };
    let slot = (offset as usize).wrapping_sub(start) / 2;
    match *locals.get(slot)? {
        None => operand_of_cast(source, locals, offset, slot),
        own => own,
    }
}

/// What the instruction at `offset` keeps in its second slot, if it is a cast.
#[inline(always)]
fn operand_of_cast(source: &Source, locals: &[Option<Value>], offset: u32, slot: usize) -> Option<Value> {
    if source.words[offset as usize] as u16 == Opcode::Bitcast as u16 { *locals.get(slot + 1)? } else { None }
}
