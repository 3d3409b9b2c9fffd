//! Where the output has opaque pointers, an `OpBitcast` that only changes a pointee becomes an instruction only for a user that
//! needs the pointee. Most users are loads, stores and access chains, and a third of a module's instructions can be such casts.

use llspv_grammar::{Instruction, Opcode};
use llspv_ir::{Op, Result, Type, TypeKind, Value};

use super::BodyLifter;
use crate::lift::Source;
use crate::lift::ids::Def;

impl BodyLifter<'_, '_> {
    /// As [`value`](Self::value), for a user to which a pointer's pointee means nothing.
    #[inline(always)]
    pub(super) fn address(&mut self, id: u32) -> Result<Value> {
        match known_address(self.source, &self.scratch.locals, self.start, id) {
            Some(value) if value.as_block().is_none() => Ok(value),
            _ => self.value(id),
        }
    }

    /// An [`address`](Self::address), and the type that the module gives it.
    #[inline(always)]
    pub(super) fn typed_address(&mut self, id: u32) -> Result<(Value, Type)> {
        match (self.skipped_cast(id), self.source.ids.get(id)) {
            (Some(pointer), Def::Local(offset)) => {
                Ok((pointer, self.type_at(self.source.words[offset as usize + 1])?))
            }
            _ => self.value(id).map(|value| (value, self.b.type_of(value))),
        }
    }

    /// Whether the cast needs no instruction yet. It has four words and so two slots, of which the second holds its operand.
    #[inline(always)]
    pub(super) fn skip_cast(&mut self, cast: &Instruction) -> Result<bool> {
        let (&[operand], slot) = (cast.operands, (cast.offset - self.start) / 2) else { return Ok(false) };
        let (ty, types) = (self.type_at(cast.result_type)?, &self.b.module.types);
        if !types.is_pointer(ty)
            || self.scratch.locals[slot].is_some()
            || self.source.ids.latest_decoration(cast.result).is_some()
            || self.source.ids.name(cast.result).is_some()
        {
            return Ok(false);
        }
        let pointer = self.address(operand)?;
        // A pointer to a function may yet move to a space of its own.
        let is_skipped =
            match (&types[ty], &types[self.b.type_of(pointer)]) {
                (TypeKind::Pointer { space, pointee }, TypeKind::Pointer { space: other, pointee: old }) => {
                    space == other && pointee.is_storable() && old.is_storable()
                }
                _ => false,
            } && pointer.as_inst().is_some_and(|inst| !matches!(self.b.body[inst].op, Op::Freeze));
        self.scratch.locals[slot + 1] = is_skipped.then_some(pointer);
        Ok(is_skipped)
    }

    /// The operand of a cast that was [skipped](Self::skip_cast).
    #[inline(always)]
    pub(super) fn skipped_cast(&self, id: u32) -> Option<Value> {
        let (own, skipped) = slots_of(self.source, &self.scratch.locals, self.start, id)?;
        own.is_none().then(skipped)?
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
    let (own, skipped) = slots_of(source, locals, start, id)?;
    own.or_else(skipped)
}

/// A result's own value, and a way to find the operand that a cast keeps in its second slot.
#[inline(always)]
fn slots_of(
    source: &Source,
    locals: &[Option<Value>],
    start: usize,
    id: u32,
) -> Option<(Option<Value>, impl FnOnce() -> Option<Value>)> {
    let Def::Local(offset) = source.ids.get(id) else { return None };
    let slot = (offset as usize).wrapping_sub(start) / 2;
    let is_cast = move || source.words[offset as usize] as u16 == Opcode::Bitcast as u16;
    Some((*locals.get(slot)?, move || locals.get(slot + 1).copied().filter(|_| is_cast())?))
}
