//! Writes each volatile private variable more than once.
//!
//! PoCL takes a variable that is written once for another name of that value, even if it is volatile. Where the value
//! is a pointer that is stored through, it then stores the pointer instead of the data.
//!
//! ```text
//! store volatile %slot, %p        store volatile %slot, %p
//!                                 store volatile %slot, %p
//! %q = load volatile %slot        %q = load volatile %slot
//!                                 store volatile %slot, %q
//! ```

use llspv_grammar::Workarounds;
use llspv_ir::analysis::PointerTracer;
use llspv_ir::{Body, Edit, Flags, Inst, Module, Op, Result, Type};
use rustc_hash::FxHashSet;

use crate::legalise::context::in_place_of;
use crate::{Changed, Invariants, Pass, Session};

pub const PASS: Pass =
    Pass { name: "volatile-variables", needs: Invariants::LEGAL_BODIES, leaves: Invariants::NONE, run };

fn run(module: &mut Module, session: &mut Session) -> Result<Changed> {
    if !session.profile.needs(Workarounds::NO_VOLATILE_VARIABLES_WRITTEN_ONCE) {
        return Ok(Changed::No);
    }
    let mut changed = Changed::No;
    module.for_each_body(|module, _, body| {
        let accesses = volatile_accesses_to_variables(module, body);
        if accesses.is_empty() {
            return Ok(());
        }
        changed = Changed::Yes;
        body.rewrite(module, |b, inst| {
            if !accesses.contains(&inst) {
                return Ok(Edit::Keep);
            }
            let (op, operands) = (b.body[inst].op, b.operands(inst));
            let copy = in_place_of(b, inst, op, b.body[inst].ty, &operands);
            let Op::Load(access) = op else { return Ok(Edit::Keep) };
            b.add(Op::Store(access), Flags::VOLATILE, Type::VOID, &[operands[0], copy]);
            Ok(Edit::Replace(copy))
        })
    })?;
    Ok(changed)
}

fn volatile_accesses_to_variables(module: &Module, body: &Body) -> FxHashSet<Inst> {
    let is_volatile = |&inst: &Inst| {
        matches!(body[inst].op, Op::Load(_) | Op::Store(_)) && body[inst].flags.contains(Flags::VOLATILE)
    };
    let mut accesses: FxHashSet<Inst> = body.insts().filter(is_volatile).collect();
    if !accesses.is_empty() {
        let pointers = PointerTracer::new(module, body);
        accesses.retain(|&access| {
            let base = pointers.place(body.operands(access)[0]).base.as_inst();
            base.is_some_and(|base| matches!(body[base].op, Op::Alloca { .. }))
        });
    }
    accesses
}
