//! Keeps the addresses of variables in local memory out of constant vectors and structs.
//!
//! PoCL makes a parameter of each such variable. It replaces the address where it stands alone, but not in an aggregate
//! that its own optimiser has folded, and then crashes. So an address that may end up in one is no longer a constant.
//!
//! ```text
//! %v = insertelement %w, ptr local @a, 0        store volatile %slot, ptr local @a
//!                                               %a = load volatile %slot
//!                                               %v = insertelement %w, %a, 0
//! ```
//!
//! So can a constant that compares such an address, or casts it to an integer or a generic pointer. Those are hidden too.
//! It also inlines the functions that use such a variable, but overlooks one that has the address only in a constant
//! expression of a phi. So they are all marked for it.

use llspv_grammar::Workarounds;
use llspv_ir::analysis::Holders;
use llspv_ir::{AddressSpace, Body, CastOp, Edit, Module, Op, Result, Value};
use rustc_hash::FxHashSet;

use super::barrier_calls::inline_into_kernels;
use crate::{Changed, Invariants, Pass, Session};

pub const PASS: Pass =
    Pass { name: "local-addresses", needs: Invariants::LEGAL_BODIES, leaves: Invariants::NONE, run };

fn run(module: &mut Module, session: &mut Session) -> Result<Changed> {
    if !session.profile.needs(Workarounds::NO_LOCAL_ADDRESSES_IN_CONSTANTS) {
        return Ok(Changed::No);
    }
    let holders = Holders::of_variables(module, |id| module.globals[id].space() == AddressSpace::LOCAL);
    let users = module.functions_where(|body| body.may_have_constant(|it| holders.contains(it)));
    for &id in &users {
        module.with_body(id, |module, body| hide_addresses(module, body, &holders))?;
    }
    inline_into_kernels(module, &users);
    Ok(Changed::from(!users.is_empty()))
}

fn hide_addresses(module: &Module, body: &mut Body, holders: &Holders) -> Result<()> {
    let holds_address = |constant| holders.contains(constant);
    body.compute_constants(module, |it| holds_address(it) && !module.constant_parts(it).is_empty());
    let mut foldable = FxHashSet::default();
    body.rewrite(module, |b, inst| {
        let operands = b.operands(inst);
        let is_address =
            |value: &Value| value.as_const().is_some_and(holds_address) || foldable.contains(value);
        match b.body[inst].op {
            // A vectoriser may join two stores.
            Op::InsertElement | Op::InsertValue | Op::Store(_) if is_address(&operands[1]) => {
                let hidden = b.hide_from_optimiser(operands[1]);
                b.body.operands_mut(inst)[1] = hidden;
            }
            Op::Cast(CastOp::AddrSpaceCast | CastOp::PtrToInt) if is_address(&operands[0]) => {
                let hidden = b.hide_from_optimiser(operands[0]);
                b.body.operands_mut(inst)[0] = hidden;
            }
            Op::ICmp(_) => {
                for (index, &operand) in operands.iter().enumerate().filter(|(_, it)| is_address(it)) {
                    let hidden = b.hide_from_optimiser(operand);
                    b.body.operands_mut(inst)[index] = hidden;
                }
            }
            Op::Cast(_) | Op::Gep { .. } | Op::Binary(_) | Op::Select if operands.iter().any(is_address) => {
                foldable.insert(Value::from(inst));
            }
            _ => {}
        }
        Ok(Edit::Keep)
    })
}
