//! Makes private pointers generic, in a program that keeps them in memory and may test them for null.
//!
//! On Rusticl a null pointer to private memory has every bit set, but `memset` and initialisers leave zeros for it. A
//! generic pointer gets a tag in memory (see `spaces::tags`), and is zero if null. Elsewhere it becomes private again.
//!
//! ```text
//! memset %node, 0, 16                        memset %node, 0, 16
//! %next = load ptr private, %node            %next = load ptr generic, %node
//! %is_last = icmp eq %next, null             %is_last = icmp eq %next, null
//! ```

use llspv_grammar::Workarounds;
use llspv_ir::{AddressSpace, Body, CastOp, Inst, Module, Op, Result, Type};
use rustc_hash::FxHashMap;

use super::generic_pointers::is_self_contained;
use crate::legalise::memory::placement::flatten;
use crate::promotion::promotable;
use crate::{Changed, Invariants, Pass, Session};

pub const PASS: Pass =
    Pass { name: "stored-nulls", needs: Invariants::DATA_PLACED, leaves: Invariants::NONE, run };

fn run(module: &mut Module, session: &mut Session) -> Result<Changed> {
    if !session.profile.needs(Workarounds::NO_INTEGERS_FROM_NULL) {
        return Ok(Changed::No);
    }
    let mut known = FxHashMap::default();
    let is_concerned =
        module.bodies().any(|(_, body)| body.any(|inst| may_test_for_null(module, body, inst)))
            && module.bodies().any(|(_, body)| keeps_private_pointer(module, body, &mut known))
            && is_self_contained(module);
    if is_concerned {
        flatten::run(module)?;
    }
    Ok(Changed::from(is_concerned))
}

fn may_test_for_null(module: &Module, body: &Body, inst: Inst) -> bool {
    let space = || module.types.space(body.type_of(module, body.operands(inst)[0]));
    matches!(body[inst].op, Op::ICmp(_) | Op::Cast(CastOp::PtrToInt))
        && matches!(space(), Some(AddressSpace::PRIVATE | AddressSpace::GENERIC))
}

/// Whether it loads or stores one, other than in a variable that nothing else can write.
fn keeps_private_pointer(module: &Module, body: &Body, known: &mut FxHashMap<Type, bool>) -> bool {
    let variables = promotable(module, body);
    body.insts().any(|inst| {
        let ty = match body[inst].op {
            Op::Load(_) => body[inst].ty,
            Op::Store(_) => body.type_of(module, body.operands(inst)[1]),
            _ => return false,
        };
        !body.operands(inst)[0].as_inst().is_some_and(|address| variables.contains_key(&address))
            && has_private_pointer(module, ty, known)
    })
}

fn has_private_pointer(module: &Module, ty: Type, known: &mut FxHashMap<Type, bool>) -> bool {
    if !module.types.is_aggregate(ty) {
        return module.types.space(ty) == Some(AddressSpace::PRIVATE);
    }
    known.get(&ty).copied().unwrap_or_else(|| {
        let has_one = module.types.parts(ty).any(|part| has_private_pointer(module, part, known));
        known.insert(ty, has_one);
        has_one
    })
}
