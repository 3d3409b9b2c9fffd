//! Loads a volatile array or struct one member at a time. Intel's GPU compiler corrupts its heap on the whole.
//!
//! ```text
//! %pair = load volatile [2 x i32], %p        %a = load volatile i32, %p
//!                                            %b = load volatile i32, (%p + 4)
//!                                            %pair = { %a, %b }
//! ```

use llspv_grammar::Workarounds;
use llspv_ir::{Access, Align, Body, Builder, Edit, Flags, Inst, Module, Op, Result, Type, Value};

use crate::legalise::context::in_place_of;
use crate::legalise::memory::loads_and_stores::members_in_memory;
use crate::{Changed, Invariants, Pass, Session};

pub const PASS: Pass =
    Pass { name: "volatile-aggregates", needs: Invariants::LEGAL_BODIES, leaves: Invariants::NONE, run };

fn run(module: &mut Module, session: &mut Session) -> Result<Changed> {
    if !session.profile.needs(Workarounds::NO_VOLATILE_AGGREGATE_LOADS) {
        return Ok(Changed::No);
    }
    let concerned = module.functions_where(|body| body.any(|inst| alignment(module, body, inst).is_some()));
    for &id in &concerned {
        module.with_body(id, |module, body| {
            body.rewrite(module, |b, inst| match alignment(module, b.body, inst) {
                Some(align) => load_part(b, inst, align, b.body[inst].ty, 0).map(Edit::Replace),
                None => Ok(Edit::Keep),
            })
        })?;
    }
    Ok(Changed::from(!concerned.is_empty()))
}

/// That of a volatile load of an aggregate; `None` for any other instruction.
fn alignment(module: &Module, body: &Body, inst: Inst) -> Option<Align> {
    let (Op::Load(access), ty) = (body[inst].op, body[inst].ty) else { return None };
    (body[inst].flags.contains(Flags::VOLATILE) && module.types.is_aggregate(ty))
        .then(|| access.align.unwrap_or_else(|| module.align_of(ty)))
}

fn load_part(b: &mut Builder, whole: Inst, align: Align, ty: Type, offset: u64) -> Result<Value> {
    let module = b.module;
    let Some(members) = members_in_memory(module, ty).filter(|_| module.types.is_aggregate(ty)) else {
        let pointer = b.offset(b.body.operands(whole)[0], offset);
        return Ok(in_place_of(
            b,
            whole,
            Op::Load(Access::plain(Some(align.at_offset(offset)))),
            ty,
            &[pointer],
        ));
    };
    module.afford_expansion(module.types.member_count(ty).unwrap_or(1) as usize)?;
    let values = members.map(|(member, at)| load_part(b, whole, align, member, offset + at));
    let values = values.collect::<Result<Vec<_>>>()?;
    Ok(b.compose(ty, &values))
}
