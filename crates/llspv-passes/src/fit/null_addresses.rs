//! Works out each integer that is made from a fixed distance past a null pointer, as `sizeof` and `offsetof` may be.
//!
//! On Rusticl a variable can have the address zero, so a null pointer to private memory has every bit set.
//!
//! ```text
//! %end = getelementptr %pair, ptr null, 1
//! %size = ptrtoint %end                          %size = 16
//! ```

use llspv_grammar::Workarounds;
use llspv_ir::analysis::PointerTracer;
use llspv_ir::{Body, CastOp, Const, ConstKind, Inst, Kinds, Module, Op, Result, Value};
use rustc_hash::FxHashMap;

use crate::concerned::change_bodies;
use crate::{Changed, Invariants, Pass, Session};

pub const PASS: Pass =
    Pass { name: "null-addresses", needs: Invariants::LEGAL_BODIES, leaves: Invariants::NONE, run };

const PTR_TO_INT: Op = Op::Cast(CastOp::PtrToInt);

fn run(module: &mut Module, session: &mut Session) -> Result<Changed> {
    if !session.profile.needs(Workarounds::NO_INTEGERS_FROM_NULL) {
        return Ok(Changed::No);
    }
    let has_cast = |module: &Module, body: &Body| {
        body.may_have(Kinds::CAST, |op| op == PTR_TO_INT) || body.may_have_constant(|it| is_cast(module, it))
    };
    change_bodies(module, has_cast, |module, body| {
        body.compute_constants(module, |constant| is_cast(module, constant));
        use_distances(module, body);
        Ok(())
    })
}

fn is_cast(module: &Module, constant: Const) -> bool {
    matches!(&module.constant(constant).kind, ConstKind::Expr(expr) if expr.op == PTR_TO_INT)
}

fn use_distances(module: &Module, body: &mut Body) {
    let known = distances(module, body);
    let is_address = |body: &Body, it: &Value| {
        it.as_inst().is_some_and(|it| body[it].op == PTR_TO_INT && !known.contains_key(&it))
    };
    for user in body.insts().collect::<Vec<_>>() {
        // In a test of another pointer for null, it must stay what the driver makes of it.
        let tests_pointer = matches!(body[user].op, Op::ICmp(_))
            && body.operands(user).iter().any(|operand| is_address(body, operand));
        for place in 0..body.operands(user).len() {
            if let Some(cast) = body.operands(user)[place].as_inst()
                && let Some(&distance) = known.get(&cast)
                && !(tests_pointer && distance == 0)
            {
                body.operands_mut(user)[place] = module.int(body[cast].ty, distance).into();
            }
        }
    }
    body.remove_unused(|_, inst| known.contains_key(&inst));
}

fn distances(module: &Module, body: &Body) -> FxHashMap<Inst, u64> {
    let tracer = PointerTracer::new(module, body);
    let is_null = |base: Value| base.as_const().is_some_and(|it| module.is_null(it));
    let casts = body.insts().filter(|&inst| body[inst].op == PTR_TO_INT && !body[inst].ty.is_vector());
    let places = casts.map(|inst| (inst, tracer.place(body.operands(inst)[0])));
    places.filter(|(_, place)| is_null(place.base)).map(|(inst, place)| (inst, place.offset)).collect()
}
