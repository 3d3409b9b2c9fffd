//! Takes each access that is not naturally aligned apart, into pieces that are.
//!
//! ```text
//! %x = load i32, %p, align 2          %low = load i16, %p, align 2
//!                                     %high = load i16, (%p + 2), align 2
//!                                     %x = or (zext %low), (shl (zext %high), 16)
//! ```
//!
//! A vector is naturally aligned to its whole size, and an aggregate if all its members are. A driver may copy memory in
//! 32-bit words whatever alignment is stated, so a copy that has less becomes a loop. So does one that may be of a whole
//! packed struct, since Rusticl copies that member by member, as if each were aligned.

use llspv_grammar::{Features, Workarounds};
use llspv_ir::{Access, AddressSpace, Align, Body, Builder, Edit, Inst, Module, Op, Result, Type};
use rustc_hash::FxHashMap;

use super::pieces::{take_apart, word_of};
use crate::control::for_each_index;
use crate::legalise::context::in_place_of;
use crate::legalise::memory::loads_and_stores::members_in_memory;
use crate::{Changed, Invariants, Pass, Session};

pub const PASS: Pass =
    Pass { name: "unaligned-access", needs: Invariants::LEGAL_BODIES, leaves: Invariants::NONE, run };

const WORD: Align = Align::from_log2(2);
/// Of the alignment of a `long16`.
const WIDEST_LOG2: u32 = 7;

fn run(module: &mut Module, session: &mut Session) -> Result<Changed> {
    let is_at_risk: fn(&Module, &Body, Inst) -> bool = if !session.profile.has(Features::UNALIGNED_ACCESS) {
        |_, _, _| true
    } else if session.profile.needs(Workarounds::NO_UNALIGNED_GENERIC_ACCESS) {
        is_generic_and_below_a_word
    } else {
        return Ok(Changed::No);
    };
    let packed = packed_types(module);
    let is_concerned = |alignments: &mut Alignments, module: &Module, body: &Body, inst| {
        is_at_risk(module, body, inst) && alignments.is_unaligned(module, body, inst, &packed)
    };
    module.for_each_body_in_parallel(Alignments::default, |alignments, module, _, body| {
        if !body.any(|inst| is_concerned(alignments, module, body, inst)) {
            return Ok(());
        }
        body.rewrite(module, |b, inst| match b.body[inst].op {
            _ if !is_concerned(alignments, module, b.body, inst) => Ok(Edit::Keep),
            Op::MemCopy { target, source } => {
                copy_by_words(b, inst, target.min(source).min(Align::EIGHT));
                Ok(Edit::Remove)
            }
            _ => take_apart(b, inst, |ty, align| alignments.is_natural(module, ty, align)),
        })
    })?;
    Ok(Changed::Yes)
}

fn is_generic_and_below_a_word(module: &Module, body: &Body, inst: Inst) -> bool {
    let (Op::Load(access) | Op::Store(access)) = body[inst].op else { return false };
    access.align.is_some_and(|align| align < WORD)
        && module.types.space(body.type_of(module, body.operands(inst)[0])) == Some(AddressSpace::GENERIC)
}

/// By size, the least alignment that makes every member natural, in each type that packing lets have less. `None` if no
/// alignment does.
type PackedTypes = FxHashMap<u64, Option<Align>>;

fn packed_types(module: &Module) -> PackedTypes {
    let (mut alignments, mut packed) = (Alignments::default(), PackedTypes::default());
    if !module.types.ids().any(|ty| module.types.as_struct(ty).is_some_and(|made| made.is_packed())) {
        return packed;
    }
    for ty in module.types.ids().filter(|&ty| module.types.is_aggregate(ty)) {
        if !alignments.is_natural(module, ty, module.align_of(ty)) {
            let least = (0..=WIDEST_LOG2)
                .map(Align::from_log2)
                .find(|&align| alignments.is_natural(module, ty, align));
            let known = packed.entry(module.size_of(ty)).or_insert(least);
            *known = known.zip(least).map(|(one, other)| one.max(other));
        }
    }
    packed
}

/// Whether an aggregate is naturally aligned at an address of some alignment.
#[derive(Default)]
struct Alignments(FxHashMap<(Type, Align), bool>);

impl Alignments {
    fn is_unaligned(&mut self, module: &Module, body: &Body, inst: Inst, packed: &PackedTypes) -> bool {
        let (ty, access) = match (body[inst].op, body.operands(inst)) {
            (Op::Load(access), _) => (body[inst].ty, access),
            (Op::Store(access), &[_, value]) => (body.type_of(module, value), access),
            (Op::MemCopy { target, source }, &[_, _, bytes]) => {
                let bytes = bytes.as_const().and_then(|bytes| module.as_int(bytes));
                let least = bytes.and_then(|bytes| packed.get(&bytes)).copied().unwrap_or(Some(WORD));
                return least.is_none_or(|least| target.min(source) < least.max(WORD));
            }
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
