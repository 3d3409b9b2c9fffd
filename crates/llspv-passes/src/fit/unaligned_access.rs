//! Takes each access that is not naturally aligned apart, into pieces that are.
//!
//! ```text
//! %x = load i32, %p, align 2          %low = load i16, %p, align 2
//!                                     %high = load i16, (%p + 2), align 2
//!                                     %x = or (zext %low), (shl (zext %high), 16)
//! ```
//!
//! A vector is naturally aligned to its whole size, and an aggregate if all its members are. A driver may copy memory in
//! 32-bit words whatever alignment is stated, so a copy that has less becomes a loop.

use llspv_grammar::{Features, Workarounds};
use llspv_ir::{
    Access, AddressSpace, Align, Body, Builder, CastOp, Edit, Inst, Module, Op, Result, Type, TypeKind, Value,
};
use rustc_hash::FxHashMap;

use crate::control::for_each_index;
use crate::legalise::context::in_place_of;
use crate::legalise::memory::loads_and_stores::members_in_memory;
use crate::legalise::types::bitcasts::regroup;
use crate::{Changed, Invariants, Pass, Session};

pub const PASS: Pass =
    Pass { name: "unaligned-access", needs: Invariants::LEGAL_BODIES, leaves: Invariants::NONE, run };

const WORD: Align = Align::from_log2(2);

fn run(module: &mut Module, session: &mut Session) -> Result<Changed> {
    let is_at_risk: fn(&Module, &Body, Inst) -> bool = if !session.profile.has(Features::UNALIGNED_ACCESS) {
        |_, _, _| true
    } else if session.profile.needs(Workarounds::NO_UNALIGNED_GENERIC_ACCESS) {
        is_generic_and_below_a_word
    } else {
        return Ok(Changed::No);
    };
    module.for_each_body_in_parallel(Alignments::default, |alignments, module, _, body| {
        if !body.any(|inst| is_at_risk(module, body, inst) && alignments.is_unaligned(module, body, inst)) {
            return Ok(());
        }
        body.rewrite(module, |b, inst| {
            let is_concerned =
                is_at_risk(module, b.body, inst) && alignments.is_unaligned(module, b.body, inst);
            if is_concerned { take_apart(alignments, b, inst) } else { Ok(Edit::Keep) }
        })
    })?;
    Ok(Changed::Yes)
}

fn is_generic_and_below_a_word(module: &Module, body: &Body, inst: Inst) -> bool {
    let (Op::Load(access) | Op::Store(access)) = body[inst].op else { return false };
    access.align.is_some_and(|align| align < WORD)
        && module.types.space(body.type_of(module, body.operands(inst)[0])) == Some(AddressSpace::GENERIC)
}

/// Whether an aggregate is naturally aligned at an address of some alignment.
#[derive(Default)]
struct Alignments(FxHashMap<(Type, Align), bool>);

impl Alignments {
    fn is_unaligned(&mut self, module: &Module, body: &Body, inst: Inst) -> bool {
        let (ty, access) = match (body[inst].op, body.operands(inst)) {
            (Op::Load(access), _) => (body[inst].ty, access),
            (Op::Store(access), &[_, value]) => (body.type_of(module, value), access),
            (Op::MemCopy { target, source }, _) => return target.min(source) < WORD,
            _ => return false,
        };
        !self.is_natural(module, ty, access.align.unwrap_or_else(|| module.align_of(ty)))
    }

    fn is_natural(&mut self, module: &Module, ty: Type, align: Align) -> bool {
        if !module.types.is_aggregate(ty) {
            return ty.is_handle() || module.store_size_of(ty) <= align.bytes();
        }
        if let Some(&known) = self.0.get(&(ty, align)) {
            return known;
        }
        // No element of an array is aligned worse than the second.
        let telling = if ty.is_array() { 2 } else { usize::MAX };
        let mut members = members_in_memory(module, ty).into_iter().flatten().take(telling);
        let is_natural =
            members.all(|(member, offset)| self.is_natural(module, member, align.at_offset(offset)));
        self.0.insert((ty, align), is_natural);
        is_natural
    }
}

fn take_apart(alignments: &mut Alignments, b: &mut Builder, inst: Inst) -> Result<Edit> {
    let (operands, module) = (b.operands(inst), b.module);
    let align = |access: Access, ty| access.align.unwrap_or_else(|| module.align_of(ty));
    let (pointer, ty) = (operands[0], b.body[inst].ty);
    match b.body[inst].op {
        Op::Load(access) => {
            Whole { alignments, inst, pointer, align: align(access, ty) }.load(b, ty, 0).map(Edit::Replace)
        }
        Op::Store(access) => {
            let align = align(access, b.type_of(operands[1]));
            Whole { alignments, inst, pointer, align }.store(b, operands[1], 0)?;
            Ok(Edit::Remove)
        }
        Op::MemCopy { target, source } => {
            copy_by_words(b, inst, target.min(source));
            Ok(Edit::Remove)
        }
        _ => Ok(Edit::Keep),
    }
}

fn word_of(module: &Module, align: Align) -> Type {
    module.types.int(8 * align.bytes() as u32)
}

fn copy_by_words(b: &mut Builder, copy: Inst, align: Align) {
    let [target, source, bytes] = [0, 1, 2].map(|index| b.body.operands(copy)[index]);
    let (size, known) = (b.module.size_type(), b.as_int(bytes));
    let align = align.at_offset(known.unwrap_or(1));
    let count = match known {
        Some(bytes) => b.int(size, bytes / align.bytes()),
        None => b.zext_or_trunc(bytes, size),
    };
    let (word, access) = (word_of(b.module, align), Access::plain(Some(align)));
    for_each_index(b, count, |b, index| {
        let [target, source] = [target, source].map(|start| b.gep(word, start, &[index]));
        let value = in_place_of(b, copy, Op::Load(access), word, &[source]);
        in_place_of(b, copy, Op::Store(access), Type::VOID, &[target, value]);
    });
}

/// The access that the pieces stand for.
struct Whole<'a> {
    alignments: &'a mut Alignments,
    inst: Inst,
    pointer: Value,
    align: Align,
}

impl Whole<'_> {
    /// The type and offset of each member, lane or word of the `ty` at `offset`. `None` if it needs no taking apart.
    fn pieces(&mut self, module: &Module, ty: Type, offset: u64) -> Result<Option<Vec<(Type, u64)>>> {
        let align = self.align.at_offset(offset);
        if self.alignments.is_natural(module, ty, align) {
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
