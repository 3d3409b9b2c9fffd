//! Rewrites `alloca` and `getelementptr` on types that are not storable. Offsets are worked out in bytes, by the
//! module's own data layout, so nothing moves.
//!
//! ```text
//! %q = getelementptr i24, %p, %i     %0 = mul i64 %i, 4
//!                                    %q = getelementptr i8, %p, %0
//! ```
//!
//! It also converts an index or a length of an odd width, and makes a generic `alloca` a private one with a cast.

use llspv_ir::{
    AddressSpace, BinaryOp, Body, Builder, Edit, Inst, Module, Op, Operands, Result, Type, Value,
};

use super::stored_form::variable_type;
use crate::legalise::context::{Context, in_place_of};
use crate::legalise::type_facts::is_native_width;

/// For an `alloca`, a `getelementptr` or a `memcpy`.
pub fn is_legal(cx: Context, body: &Body, inst: Inst) -> bool {
    let operands = body.operands(inst);
    let (storable, numbers) = match body[inst].op {
        Op::Alloca { ty, .. } => {
            let is_empty = operands.iter().any(|&count| cx.is_zero(count));
            (cx.facts(ty).storable && !is_empty && !is_generic(cx, body, inst), operands)
        }
        Op::Gep { source } => (cx.facts(source).storable, &operands[1..]),
        _ => (true, &operands[2..]),
    };
    storable && numbers.iter().all(|&number| !has_odd_width(cx.module, body.type_of(cx.module, number)))
}

/// Whether an `alloca` gives its variable's address as a generic pointer, as some front ends have it.
pub fn is_generic(cx: Context, body: &Body, alloca: Inst) -> bool {
    cx.module.types.space(body[alloca].ty) == Some(AddressSpace::GENERIC)
}

#[inline]
fn has_odd_width(module: &Module, ty: Type) -> bool {
    ty != Type::I32 && ty != Type::I64 && module.types.int_bits(ty).is_some_and(|bits| !is_native_width(bits))
}

pub fn lower(cx: Context, b: &mut Builder, inst: Inst) -> Result<Edit> {
    let (module, op, mut operands) = (cx.module, b.body[inst].op, b.operands(inst));
    for operand in &mut operands {
        if has_odd_width(module, b.type_of(*operand)) {
            *operand = to_size_type(b, *operand, matches!(op, Op::Gep { .. }));
        }
    }
    match op {
        Op::Alloca { ty, align } => {
            operands.retain(|count| !cx.is_zero(*count));
            let stored = variable_type(cx, ty)?;
            let op = Op::Alloca { ty: stored, align: Some(align.unwrap_or(module.align_of(ty))) };
            if is_generic(cx, b.body, inst) {
                let private = in_place_of(
                    b,
                    inst,
                    op,
                    module.types.pointer_to(stored, AddressSpace::PRIVATE),
                    &operands,
                );
                return Ok(Edit::Replace(b.move_to_space(private, AddressSpace::GENERIC)));
            }
            (b.body[inst].op, b.body[inst].ty) =
                (op, module.types.pointer_to(stored, b.space_of(inst.into())));
        }
        Op::Gep { source } if !cx.facts(source).storable => {
            let offset = byte_offset(b, source, &operands[1..]);
            // The result keeps its type, which is what a builtin that takes it will ask for.
            b.body[inst].op = Op::Gep { source: Type::I8 };
            operands = Operands::from_slice(&[operands[0], offset]);
        }
        _ => {}
    }
    b.body.set_operands(inst, &operands);
    Ok(Edit::Keep)
}

fn to_size_type(b: &mut Builder, number: Value, signed: bool) -> Value {
    let (module, size) = (b.module, b.module.size_type());
    let known = |it| if signed { module.as_signed(it).map(i64::cast_unsigned) } else { module.as_int(it) };
    match number.as_const().and_then(known) {
        Some(known) => b.int(size, known),
        None if signed => b.sext_or_trunc(number, size),
        None => b.zext_or_trunc(number, size),
    }
}

fn byte_offset(b: &mut Builder, source: Type, indices: &[Value]) -> Value {
    let (fixed, varying) = b.module.offset_terms(source, indices);
    let mut terms = Operands::new();
    for (index, stride) in varying {
        let index = to_size_type(b, index, true);
        terms.push(if stride == 1 { index } else { b.binary_int(BinaryOp::Mul, index, stride) });
    }
    let fixed_term = b.int(b.module.size_type(), fixed);
    terms.extend((fixed != 0).then_some(fixed_term));
    terms.into_iter().reduce(|sum, term| b.binary(BinaryOp::Add, sum, term)).unwrap_or(fixed_term)
}
