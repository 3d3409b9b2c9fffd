//! Loads and stores of types that cannot be in memory as they are. They become accesses to legal pieces,
//! which together touch the same bytes and no others.
//!
//! ```text
//! %x = load i24, %p     %low = load i16, %p
//!                       %high = load i8, %p + 2
//!                       %x = or (zext %low), (shl (zext %high), 16)
//! ```

use llspv_ir::{Access, Align, Builder, Edit, Error, Inst, Module, Op, Result, Type, Value};

use super::stored_form::stored_form;
use crate::legalise::context::{Context, in_place_of};
use crate::legalise::legal::Needs;
use crate::legalise::types::bitcasts::regroup;
use crate::legalise::types::vectors::{from_lanes, lanes_of};

pub fn lower(cx: Context, b: &mut Builder, inst: Inst) -> Result<Edit> {
    let (Op::Load(access) | Op::Store(access)) = b.body[inst].op else { return Ok(Edit::Keep) };
    let (pointer, stored) = (b.body.operands(inst)[0], b.body.operands(inst).get(1).copied());
    let ty = stored.map_or(b.body[inst].ty, |value| b.type_of(value));
    let whole = Whole { cx, inst, pointer, align: access.align.unwrap_or(cx.module.align_of(ty)) };
    let is_long = |constant: &_| cx.constant_needs(*constant).contains(Needs::NESTING);
    if let Some(long) = stored.and_then(Value::as_const).filter(is_long) {
        whole.store(b, stored_form(cx, long)?.into(), 0);
        return Ok(Edit::Remove);
    }
    cx.afford_parts(b.body, ty)?;
    if !cx.module.has_size(ty) {
        let shown = cx.module.show(ty);
        return Err(Error::invalid(format_args!("`{shown}` holds an opaque struct, so it has no size")));
    }
    Ok(match stored {
        None => Edit::Replace(whole.load(b, ty, 0)),
        Some(value) => {
            whole.store(b, value, 0);
            Edit::Remove
        }
    })
}

/// The access that the pieces stand for.
struct Whole<'a> {
    cx: Context<'a>,
    inst: Inst,
    pointer: Value,
    align: Align,
}

impl Whole<'_> {
    fn load(&self, b: &mut Builder, ty: Type, offset: u64) -> Value {
        let module = self.cx.module;
        if self.cx.facts(ty).storable {
            let pointer = b.offset(self.pointer, offset);
            return in_place_of(b, self.inst, Op::Load(self.access(offset)), ty, &[pointer]);
        }
        if let Some(members) = members_in_memory(module, ty) {
            let values: Vec<Value> = members.map(|(member, at)| self.load(b, member, offset + at)).collect();
            return b.compose(ty, &values);
        }
        let words: Vec<Value> = words(module, ty).map(|(word, at)| self.load(b, word, offset + at)).collect();
        let lanes = vec![module.types.scalar(ty); module.types.lanes(ty).unwrap_or(1) as usize];
        let lanes = regroup(b, &words, &lanes);
        from_lanes(b, ty, &lanes)
    }

    fn store(&self, b: &mut Builder, value: Value, offset: u64) {
        let (module, ty) = (self.cx.module, b.type_of(value));
        if self.cx.facts(ty).storable {
            let pointer = b.offset(self.pointer, offset);
            in_place_of(b, self.inst, Op::Store(self.access(offset)), Type::VOID, &[pointer, value]);
        } else if let Some(members) = members_in_memory(module, ty) {
            for (index, (_, at)) in (0..).zip(members) {
                let member = b.extract(value, index);
                self.store(b, member, offset + at);
            }
        } else {
            let (types, offsets): (Vec<Type>, Vec<u64>) = words(module, ty).unzip();
            let lanes = lanes_of(b, value);
            for (word, at) in regroup(b, &lanes, &types).into_iter().zip(offsets) {
                self.store(b, word, offset + at);
            }
        }
    }

    fn access(&self, offset: u64) -> Access {
        Access::plain(Some(self.align.at_offset(offset)))
    }
}

/// The type and offset of each member or lane; `None` for a scalar, or lanes that are not whole bytes.
pub fn members_in_memory(module: &Module, ty: Type) -> Option<impl Iterator<Item = (Type, u64)>> {
    let (count, first) = (module.types.member_count(ty)?, module.types.member(ty, 0).unwrap_or(Type::I8));
    let stride = if module.types.is_aggregate(ty) {
        module.size_of(first)
    } else {
        Some(module.bits_of(first)).filter(|bits| bits % 8 == 0)? / 8
    };
    Some((0..count).map(move |index| {
        let offset = module.member_offsets(ty).get(index as usize).copied();
        (module.types.member(ty, index).unwrap_or(first), offset.unwrap_or_else(|| index * stride))
    }))
}

/// The widest native integers that cover the bytes of `ty`, and their offsets. An integer that the data layout
/// pads is not used.
fn words(module: &Module, ty: Type) -> impl Iterator<Item = (Type, u64)> {
    let (size, mut end) = (module.store_size_of(ty), 0);
    std::iter::from_fn(move || {
        let fits = |&(word, bytes): &(Type, u64)| bytes <= size - end && module.size_of(word) == bytes;
        let (word, bytes) =
            [(Type::I64, 8), (Type::I32, 4), (Type::I16, 2), (Type::I8, 1)].into_iter().find(fits)?;
        end += bytes;
        Some((word, end - bytes))
    })
}
