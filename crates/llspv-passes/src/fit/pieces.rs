//! Takes a legal load or store apart, into members, lanes and words that a driver can take.

use llspv_ir::{Access, Align, Builder, CastOp, Edit, Inst, Module, Op, Result, Type, TypeKind, Value};

use crate::legalise::context::in_place_of;
use crate::legalise::memory::loads_and_stores::members_in_memory;
use crate::legalise::types::bitcasts::regroup;

/// `stays_whole` says whether a piece of some type needs no more taking apart, at an address of some alignment.
pub fn take_apart(b: &mut Builder, inst: Inst, stays_whole: impl FnMut(Type, Align) -> bool) -> Result<Edit> {
    let (Op::Load(access) | Op::Store(access)) = b.body[inst].op else { return Ok(Edit::Keep) };
    let (pointer, stored) = (b.body.operands(inst)[0], b.body.operands(inst).get(1).copied());
    let ty = stored.map_or(b.body[inst].ty, |value| b.type_of(value));
    let align = access.align.unwrap_or_else(|| b.module.align_of(ty));
    let mut whole = Whole { stays_whole, inst, pointer, align };
    match stored {
        None => whole.load(b, ty, 0).map(Edit::Replace),
        Some(value) => whole.store(b, value, 0).map(|()| Edit::Remove),
    }
}

pub fn word_of(module: &Module, align: Align) -> Type {
    module.types.int(8 * align.bytes() as u32)
}

/// The access that the pieces stand for.
struct Whole<Test> {
    stays_whole: Test,
    inst: Inst,
    pointer: Value,
    align: Align,
}

impl<Test: FnMut(Type, Align) -> bool> Whole<Test> {
    /// The type and offset of each member, lane or word of the `ty` at `offset`. `None` if it needs no taking apart.
    fn pieces(&mut self, module: &Module, ty: Type, offset: u64) -> Result<Option<Vec<(Type, u64)>>> {
        let align = self.align.at_offset(offset);
        if (self.stays_whole)(ty, align) {
            return Ok(None);
        }
        module.afford_expansion(module.types.member_count(ty).unwrap_or(1) as usize)?;
        Ok(Some(match members_in_memory(module, ty) {
            Some(members) => members.map(|(member, at)| (member, offset + at)).collect(),
            None => {
                let starts = (0..module.store_size_of(ty)).step_by(align.bytes() as usize);
                starts.map(|at| (word_of(module, align), offset + at)).collect()
            }
        }))
    }

    fn access(&self, offset: u64) -> Access {
        Access::plain(Some(self.align.at_offset(offset)))
    }

    fn load(&mut self, b: &mut Builder, ty: Type, offset: u64) -> Result<Value> {
        let Some(pieces) = self.pieces(b.module, ty, offset)? else {
            let pointer = b.offset(self.pointer, offset);
            return Ok(in_place_of(b, self.inst, Op::Load(self.access(offset)), ty, &[pointer]));
        };
        let values =
            pieces.into_iter().map(|(piece, at)| self.load(b, piece, at)).collect::<Result<Vec<_>>>()?;
        Ok(match b.module.types[ty] {
            TypeKind::Int(_) | TypeKind::Float(_) => regroup(b, &values, &[ty])[0],
            TypeKind::Pointer { .. } => {
                let address = regroup(b, &values, &[b.module.size_type()])[0];
                b.cast(CastOp::IntToPtr, address, ty)
            }
            _ => b.compose(ty, &values),
        })
    }

    fn store(&mut self, b: &mut Builder, value: Value, offset: u64) -> Result<()> {
        let ty = b.type_of(value);
        let Some(pieces) = self.pieces(b.module, ty, offset)? else {
            let pointer = b.offset(self.pointer, offset);
            in_place_of(b, self.inst, Op::Store(self.access(offset)), Type::VOID, &[pointer, value]);
            return Ok(());
        };
        let (types, offsets): (Vec<Type>, Vec<u64>) = pieces.into_iter().unzip();
        let values = match b.module.types[ty] {
            TypeKind::Int(_) | TypeKind::Float(_) => regroup(b, &[value], &types),
            TypeKind::Pointer { .. } => {
                let address = b.cast(CastOp::PtrToInt, value, b.module.size_type());
                regroup(b, &[address], &types)
            }
            _ => (0..types.len() as u32).map(|index| b.extract(value, index)).collect(),
        };
        values.into_iter().zip(offsets).try_for_each(|(piece, at)| self.store(b, piece, at))
    }
}
