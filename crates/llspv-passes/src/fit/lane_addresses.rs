//! Computes the address of a vector's lane as that of an array's element, wherever a pointer may go on from it.
//!
//! Rusticl adds later steps to the number of the lane, and crashes if they lead out of the vector.
//!
//! ```text
//! %p = getelementptr <4 x i32>, %v, 1, 2        %w = getelementptr <4 x i32>, %v, 1
//!                                               %p = getelementptr i32, %w, 2
//! %q = getelementptr i32, %p, %k                %q = getelementptr i32, %p, %k
//! ```

use llspv_grammar::Workarounds;
use llspv_ir::{Body, Edit, Inst, Module, Op, Result};
use rustc_hash::FxHashSet;

use crate::{Changed, Invariants, Pass, Session};

pub const PASS: Pass =
    Pass { name: "lane-addresses", needs: Invariants::LEGAL_BODIES, leaves: Invariants::NONE, run };

fn run(module: &mut Module, session: &mut Session) -> Result<Changed> {
    if !session.profile.needs(Workarounds::NO_STEPS_FROM_LANES) {
        return Ok(Changed::No);
    }
    module.for_each_body(|module, _, body| {
        let addresses = not_only_accessed(module, body);
        if addresses.is_empty() {
            return Ok(());
        }
        body.rewrite(module, |b, inst| {
            let (Op::Gep { source }, true) = (b.body[inst].op, addresses.contains(&inst)) else {
                return Ok(Edit::Keep);
            };
            let [pointer, ref to_vector @ .., lane] = b.operands(inst)[..] else { return Ok(Edit::Keep) };
            let element = module.types.scalar(module.gep_pointee(source, to_vector).expect("it is a vector"));
            let vector = b.gep(source, pointer, to_vector);
            Ok(Edit::Replace(b.gep(element, vector, &[lane])))
        })
    })?;
    Ok(Changed::Yes)
}

/// The addresses of lanes that have another use than as the address of a load or a store.
fn not_only_accessed(module: &Module, body: &Body) -> FxHashSet<Inst> {
    let is_of_lane = |&inst: &Inst| match (body[inst].op, body.operands(inst)) {
        (Op::Gep { source }, [_, to_vector @ .., _]) if !to_vector.is_empty() => {
            module.gep_pointee(source, to_vector).is_some_and(|ty| ty.is_vector())
        }
        _ => false,
    };
    let other_uses = |inst: Inst| {
        let is_access = matches!(body[inst].op, Op::Load(_) | Op::Store(_));
        body.operands(inst).iter().skip(is_access.into()).filter_map(|operand| operand.as_inst())
    };
    body.insts().flat_map(other_uses).filter(is_of_lane).collect()
}
