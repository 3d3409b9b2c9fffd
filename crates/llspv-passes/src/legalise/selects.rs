//! Selects that OpSelect cannot express, or only from SPIR-V 1.4. Those are rewritten whatever the version
//! allowed: it costs little, and keeps the module's version low.
//!
//! ```text
//! %s = select %c, { i32, float } %a, %b     %s = { select %c, %a.0, %b.0;  select %c, %a.1, %b.1 }
//! %v = select i1 %c, <2 x i32> %x, %y       %v = select <%c, %c>, %x, %y
//! ```

use llspv_ir::{Builder, Edit, Inst, Op, Result, Type, TypeKind, Value};

use super::context::{Context, in_place_of};
use crate::control::if_then;

/// An aggregate of up to this many parts is chosen part by part, and a larger one by a branch.
const PARTS: u32 = 64;

pub fn is_legal(cx: Context, condition: Type, ty: Type) -> bool {
    match cx.module.types[ty] {
        TypeKind::Vector { .. } => condition != Type::BOOL,
        TypeKind::Array { .. } | TypeKind::Struct(_) | TypeKind::Target(_) => false,
        _ => true,
    }
}

pub fn lower(cx: Context, b: &mut Builder, inst: Inst) -> Result<Edit> {
    let operands = b.operands(inst);
    Ok(Edit::Replace(choose(cx, b, inst, [operands[1], operands[2]])))
}

fn choose(cx: Context, b: &mut Builder, select: Inst, [yes, no]: [Value; 2]) -> Value {
    let (types, ty, condition) = (&cx.module.types, b.type_of(yes), b.body.operands(select)[0]);
    if ty.is_handle() || (types.is_aggregate(ty) && cx.facts(ty).weight > PARTS) {
        return if_then(b, condition, [no], |_| [yes])[0];
    }
    let Some(count) = types.member_count(ty).filter(|_| types.is_aggregate(ty)) else {
        let conditions = b.splat(condition, ty);
        return in_place_of(b, select, Op::Select, ty, &[conditions, yes, no]);
    };
    let choose_member = |index| {
        let members = [yes, no].map(|whole| b.extract(whole, index));
        choose(cx, b, select, members)
    };
    let members: Vec<Value> = (0..count as u32).map(choose_member).collect();
    b.compose(ty, &members)
}
