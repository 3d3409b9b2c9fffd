//! Vectors, arrays and structs, and the instructions that take a value of any type.

use llspv_grammar::{Instruction, Opcode};
use llspv_ir::limits::{COPIED_PARTS, VECTOR_LENGTH};
use llspv_ir::{CastOp, Error, Op, Operands, Result, Type, Value};

use super::BodyLifter;
use crate::lift::stored_bools::{from_stored, stored_type, to_stored};
use crate::lift::{exactly, leading};

/// The component of `OpVectorShuffle` that is undefined.
const UNDEFINED_LANE: u32 = u32::MAX;

fn misfit() -> Error {
    Error::invalid("the constituents of OpCompositeConstruct do not fit its type")
}

impl<'w> BodyLifter<'_, 'w> {
    /// `None` if the instruction has no plain form, as on a cooperative matrix.
    #[inline]
    pub(super) fn composite(&mut self, instruction: &Instruction<'w>, ty: Type) -> Result<Option<Value>> {
        use Opcode::*;
        Ok(Some(match instruction.opcode {
            Select => self.push_ids::<3>(Op::Select, ty, instruction)?,
            CopyObject => self.values::<1>(instruction)?[0],
            Bitcast => {
                let [value] = self.values(instruction)?;
                self.bitcast(value, ty)
            }
            CompositeExtract => {
                let ([whole], path) = leading(instruction)?;
                let whole = self.value(whole)?;
                if self.b.type_of(whole).is_handle() {
                    return Ok(None);
                }
                self.check_path(whole, path)?;
                let part = path.iter().fold(whole, |whole, &index| self.b.extract(whole, index));
                if ty == Type::BOOL && self.b.type_of(part) == Type::I8 && path.len() > 1 {
                    self.b.cast(CastOp::Trunc, part, ty)
                } else {
                    from_stored(&mut self.b, part, ty)
                }
            }
            CompositeConstructReplicateEXT => self.replicate(instruction, ty)?,
            _ if ty.is_handle() => return Ok(None),
            CompositeInsert => self.insert(instruction)?,
            CompositeConstruct => self.construct(instruction, ty)?,
            VectorExtractDynamic => self.push_ids::<2>(Op::ExtractElement, ty, instruction)?,
            VectorInsertDynamic => self.push_ids::<3>(Op::InsertElement, ty, instruction)?,
            VectorShuffle => self.shuffle(instruction, ty)?,
            Transpose => self.transpose(instruction, ty)?,
            CopyLogical => {
                let [value] = self.values(instruction)?;
                let mut budget = COPIED_PARTS;
                let copy = self.copy_logical(value, ty, &mut budget)?;
                self.b.module.afford_expansion((COPIED_PARTS - budget) as usize)?;
                copy
            }
            _ => return Ok(None),
        }))
    }

    #[inline]
    fn check_path(&self, whole: Value, path: &[u32]) -> Result<()> {
        let types = &self.b.module.types;
        let step = |ty: Type, &index: &u32| {
            types.member(ty, index.into()).filter(|_| Some(index.into()) < types.member_count(ty))
        };
        match path.iter().try_fold(self.b.type_of(whole), step) {
            Some(_) => Ok(()),
            None => Err(Error::invalid("an index is outside its composite")),
        }
    }

    fn insert(&mut self, instruction: &Instruction) -> Result<Value> {
        let ([part, whole], path) = leading(instruction)?;
        let (part, mut whole) = (self.value(part)?, self.value(whole)?);
        self.check_path(whole, path)?;
        let Some((&last, outer)) = path.split_last() else { return Ok(part) };
        let mut enclosing = Operands::new();
        for &index in outer {
            enclosing.push(whole);
            whole = self.b.extract(whole, index);
        }
        let (types, own) = (&self.b.module.types, self.b.type_of(part));
        let is_stored_lane = own == Type::BOOL && !outer.is_empty() && self.b.type_of(whole).is_vector();
        let held = if is_stored_lane { Type::I8 } else { stored_type(types, own) };
        let part = self.b.cast(CastOp::ZExt, part, held);
        let innermost = self.b.insert(whole, part, last);
        Ok(enclosing
            .iter()
            .zip(outer)
            .rfold(innermost, |part, (&whole, &index)| self.b.insert(whole, part, index)))
    }

    /// A vector may be made of shorter vectors too.
    fn construct(&mut self, instruction: &Instruction<'w>, ty: Type) -> Result<Value> {
        let module = self.b.module;
        let count = module.types.member_count(ty).ok_or_else(misfit)?;
        module.afford_expansion(module.types.lanes(ty).unwrap_or(0) as usize)?;
        let mut parts = Operands::new();
        for value in self.value_list(&self.source.continued(instruction))? {
            match module.types.lanes(ty).and(module.types.lanes(self.b.type_of(value))) {
                _ if parts.len() as u64 >= count => return Err(misfit()),
                Some(lanes) => parts.extend((0..lanes).map(|lane| self.b.extract(value, lane))),
                None => parts.push(to_stored(&mut self.b, value)),
            }
        }
        self.assemble_parts(ty, parts)
    }

    fn replicate(&mut self, instruction: &Instruction, ty: Type) -> Result<Value> {
        let part = self.stored_value(exactly::<1>(instruction)?[0])?;
        if ty.is_handle() {
            return Ok(self.b.spirv(Opcode::CompositeConstruct, ty, &[part]));
        }
        let count = self.b.module.types.member_count(ty).ok_or_else(misfit)? as usize;
        self.b.module.afford_expansion(count)?;
        self.assemble_parts(ty, Operands::from_elem(part, count))
    }

    fn assemble_parts(&mut self, ty: Type, parts: Operands) -> Result<Value> {
        let module = self.b.module;
        let fits = |(index, &part): (u64, &Value)| {
            module
                .types
                .member(ty, index)
                .is_some_and(|member| module.types.agree(member, self.b.type_of(part)))
        };
        if Some(parts.len() as u64) != module.types.member_count(ty) || !(0..).zip(&parts).all(fits) {
            return Err(misfit());
        }
        let constants: Option<Vec<_>> = parts.iter().map(|part| part.as_const()).collect();
        Ok(match constants.filter(|parts| parts.iter().all(|&part| module.constant_parts(part).is_empty())) {
            Some(constants) => module.aggregate(ty, constants).into(),
            None => self.b.compose(ty, &parts),
        })
    }

    /// LLVM wants two vectors of one length, so the shorter is padded.
    fn shuffle(&mut self, instruction: &Instruction<'w>, ty: Type) -> Result<Value> {
        let ([first, second], components) = leading(instruction)?;
        let vectors = [self.value(first)?, self.value(second)?];
        let b = &mut self.b;
        let [Some(first_len), Some(second_len)] =
            vectors.map(|vector| b.module.types.lanes(b.type_of(vector)))
        else {
            return Err(Error::invalid("an operand of OpVectorShuffle is not a vector"));
        };
        let is_inside = |&component: &u32| component == UNDEFINED_LANE || component < first_len + second_len;
        if !(1..=VECTOR_LENGTH as usize).contains(&components.len()) || !components.iter().all(is_inside) {
            return Err(Error::invalid("the components of OpVectorShuffle do not fit its vectors"));
        }
        if first_len == second_len {
            let mask = *self.scratch.masks.entry(components).or_insert_with(|| {
                b.module.shuffle_mask(components.iter().map(|&lane| (lane != UNDEFINED_LANE).then_some(lane)))
            });
            return Ok(b.push(Op::ShuffleVector, ty, &[vectors[0], vectors[1], mask.into()]));
        }
        let len = first_len.max(second_len);
        b.module.afford_expansion(len as usize)?;
        let [first, second] = [(vectors[0], first_len), (vectors[1], second_len)].map(|(vector, own_len)| {
            let padded = (0..len).map(|lane| (lane < own_len).then_some(lane));
            if own_len == len { vector } else { b.shuffle(vector, b.undef(b.type_of(vector)), padded) }
        });
        let lanes = components.iter().map(|&component| match component {
            UNDEFINED_LANE => None,
            _ if component < first_len => Some(component),
            _ => Some(component - first_len + len),
        });
        Ok(b.shuffle(first, second, lanes))
    }

    /// Rebuilds a value as another type with the same members, in at most `budget` parts.
    fn copy_logical(&mut self, value: Value, ty: Type, budget: &mut u64) -> Result<Value> {
        let (types, from) = (&self.b.module.types, self.b.type_of(value));
        if from == ty {
            return Ok(value);
        }
        let count = types
            .member_count(ty)
            .filter(|&count| types.is_aggregate(ty) && types.member_count(from) == Some(count));
        let count = count.ok_or_else(|| Error::invalid("the types of OpCopyLogical do not match"))?;
        *budget = budget
            .checked_sub(count)
            .ok_or_else(|| Error::limit("the number of parts in OpCopyLogical", COPIED_PARTS))?;
        let mut copy = self.b.undef(ty);
        for (index, member) in
            (0..count as u32).filter_map(|index| Some((index, types.member(ty, index.into())?)))
        {
            let part = self.b.extract(value, index);
            let part = self.copy_logical(part, member, budget)?;
            copy = self.b.insert(copy, part, index);
        }
        Ok(copy)
    }
}
