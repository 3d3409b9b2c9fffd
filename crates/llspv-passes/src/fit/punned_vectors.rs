//! Loads narrow elements at the start of a vector through the address of its first lane.
//!
//! Rusticl would load the whole vector as one of the narrow type, and crashes if it has no vector of that many lanes.
//!
//! ```text
//! %v = alloca <8 x i64>            %v = alloca <8 x i64>
//! %x = load i8, %v                 %x = load i8, (getelementptr <8 x i64>, %v, 0, 0)
//! ```

use llspv_grammar::Workarounds;
use llspv_ir::analysis::PointerTracer;
use llspv_ir::{Body, CastOp, Edit, Inst, Module, Op, Result, Type, Value};
use rustc_hash::FxHashMap;

use crate::{Changed, Invariants, Pass, Session};

pub const PASS: Pass =
    Pass { name: "punned-vectors", needs: Invariants::LEGAL_BODIES, leaves: Invariants::NONE, run };

/// The lengths of Mesa's vectors. None is for an element that is wider than the vector.
const LANES: [u64; 8] = [0, 1, 2, 3, 4, 5, 8, 16];

/// How far back a pointer is followed. No front end needs more, and a long chain would take quadratic time.
const STEPS: usize = 6;

fn run(module: &mut Module, session: &mut Session) -> Result<Changed> {
    let is_at_risk = |ty: Type| ty.is_vector() && !LANES.contains(&module.store_size_of(ty));
    if !session.profile.needs(Workarounds::NO_PUNNED_VECTORS) || !module.types.ids().any(is_at_risk) {
        return Ok(Changed::No);
    }
    module.for_each_body(|module, _, body| {
        let pointers = PointerTracer::new(module, body);
        let punned = |inst| Some((inst, punned_vector(module, body, &pointers, inst)?));
        let loads: FxHashMap<Inst, Type> = body.insts().filter_map(punned).collect();
        if loads.is_empty() {
            return Ok(());
        }
        body.rewrite(module, |b, inst| {
            if let Some(&vector) = loads.get(&inst) {
                let first_lane = b.gep(vector, b.body.operands(inst)[0], &[b.i32(0), b.i32(0)]);
                b.body.operands_mut(inst)[0] = first_lane;
            }
            Ok(Edit::Keep)
        })
    })?;
    Ok(Changed::Yes)
}

/// The vector that a load is from, if the driver would crash on that.
fn punned_vector(module: &Module, body: &Body, pointers: &PointerTracer, inst: Inst) -> Option<Type> {
    let element = module.types.scalar(body[inst].ty);
    if !matches!(body[inst].op, Op::Load(_)) || !(element.has_ints() || element.has_floats()) {
        return None;
    }
    let may_be_zero = |index: Value| index.as_const().is_none_or(|it| module.is_null(it));
    // The driver sees through casts, a step that it finds to be zero, and a variable that holds the pointer.
    let step = |&pointer: &Value| {
        let inst = pointer.as_inst()?;
        match body[inst].op {
            Op::Cast(CastOp::Bitcast) => Some(body.operands(inst)[0]),
            Op::Gep { .. } => match *body.operands(inst) {
                [base, index] if may_be_zero(index) => Some(base),
                _ => None,
            },
            Op::Load(_) => pointers.only_source(pointer).filter(|&stored| stored != pointer),
            _ => None,
        }
    };
    std::iter::successors(Some(body.operands(inst)[0]), step).take(STEPS).find_map(|origin| {
        let vector = pointee(module, body, origin).filter(|ty| ty.is_vector());
        vector.filter(|&ty| !LANES.contains(&(module.bits_of(ty) / module.bits_of(element))))
    })
}

fn pointee(module: &Module, body: &Body, pointer: Value) -> Option<Type> {
    match pointer.as_inst().map(|inst| (inst, body[inst].op)) {
        Some((_, Op::Alloca { ty, .. })) => Some(ty),
        Some((inst, Op::Gep { source })) => module.gep_pointee(source, &body.operands(inst)[1..]),
        _ => module.types.pointee(body.type_of(module, pointer)),
    }
}
