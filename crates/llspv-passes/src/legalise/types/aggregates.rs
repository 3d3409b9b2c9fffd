//! Takes apart the aggregate values that hold an illegal type or an array of no elements. A member that is
//! a legal aggregate stays whole.
//!
//! ```text
//! %s = insertvalue { i24, i32 } %t, i24 %x, 0     ; %s is now two values: %x, and the i32 of %t
//! %y = extractvalue %s, 0
//! use %y                                          use %x
//! ```

use llspv_ir::{Builder, Const, Inst, Op, Type, TypeKind, Value};

use super::split::{Parts, Scheme};
use crate::legalise::context::Context;
use crate::legalise::legal::Needs;

pub struct Members;

impl Scheme for Members {
    const NEED: Needs = Needs::AGGREGATES;
    const WHAT: &str = "an aggregate with an empty array or an odd integer or vector in it";
    const HINT: Option<&str> = Some("use members of OpenCL's own types");

    fn split_constant(cx: Context, constant: Const) -> Option<Vec<Value>> {
        let (mut pending, mut parts) = (vec![constant], Vec::new());
        while let Some(constant) = pending.pop() {
            let ty = cx.module.constant(constant).ty;
            if !is_split(cx, ty) {
                parts.push(constant.into());
                continue;
            }
            for index in (0..cx.module.types.member_count(ty)?).rev() {
                pending.push(cx.module.element(constant, index)?);
            }
        }
        Some(parts)
    }

    fn lower(parts: &mut Parts, b: &mut Builder, inst: Inst) -> Option<Vec<Value>> {
        let (op, ty, operands) = (b.body[inst].op, b.body[inst].ty, b.operands(inst));
        let first_index = match op {
            Op::ExtractValue => 1,
            Op::InsertValue => 2,
            _ => return None,
        };
        let (range, inner) = locate(parts.cx, b, b.type_of(operands[0]), &operands[first_index..])?;
        if op == Op::ExtractValue {
            let found = parts.pick(operands[0], range)?;
            return Some(if inner.is_empty() {
                found
            } else {
                vec![b.push(op, ty, &[&found, inner].concat())]
            });
        }
        let (mut whole, member) = (parts.take(b, operands[0])?, parts.take(b, operands[1])?);
        if inner.is_empty() {
            whole[range].copy_from_slice(&member);
        } else {
            let part = whole[range.start];
            whole[range.start] = b.push(op, b.type_of(part), &[&[part, operands[1]], inner].concat());
        }
        Some(whole)
    }
}

fn is_split(cx: Context, ty: Type) -> bool {
    cx.facts(ty).needs.contains(Needs::AGGREGATES)
}

/// The parts that `indices` lead to, and the indices that go on inside a part.
fn locate<'a>(
    cx: Context,
    b: &Builder,
    mut ty: Type,
    mut indices: &'a [Value],
) -> Option<(std::ops::Range<usize>, &'a [Value])> {
    let mut start = 0;
    while let Some((&index, rest)) = indices.split_first().filter(|_| is_split(cx, ty)) {
        let index = b.as_int(index)?;
        start += parts_before(cx, ty, index);
        (ty, indices) = (cx.module.types.member(ty, index)?, rest);
    }
    Some((start..start + part_count(cx, ty), indices))
}

fn part_count(cx: Context, ty: Type) -> usize {
    if is_split(cx, ty) { parts_before(cx, ty, cx.module.types.member_count(ty).unwrap_or(0)) } else { 1 }
}

fn parts_before(cx: Context, ty: Type, index: u64) -> usize {
    match &cx.module.types[ty] {
        TypeKind::Array { element, .. } if index > 0 => index as usize * part_count(cx, *element),
        TypeKind::Struct(made) => {
            made.members().iter().take(index as usize).map(|&it| part_count(cx, it)).sum()
        }
        _ => 0,
    }
}
