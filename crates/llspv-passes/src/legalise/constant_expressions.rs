//! Turns the constant expressions that a body uses into instructions, so that the other passes see them.
//! Each is computed once, in the entry block, which also serves phis.

use llspv_ir::{Body, Builder, Edit, Inst, Op, Result};
use rustc_hash::FxHashMap;

use super::context::Context;
use super::legal::Needs;

pub fn run(cx: Context, body: &mut Body) -> Result<()> {
    let has_one = |&inst: &Inst| cx.needs(body, inst).contains(Needs::CONSTANT_EXPRESSIONS);
    let users: Vec<Inst> = body.insts().filter(has_one).collect();
    let has_expression = |constant| cx.constant_needs(constant).contains(Needs::CONSTANT_EXPRESSIONS);
    let mut made = FxHashMap::default();
    body.at_entry(cx.module, |b| {
        for user in users {
            if let (Op::Call { .. }, Some(callee)) = (b.body[user].op, b.body.operands(user)[0].as_const())
                && cx.module.as_function(cx.module.strip_casts(callee)).is_some()
            {
                b.body.operands_mut(user)[0] = cx.module.strip_casts(callee).into();
            }
            b.compute_operands(user, has_expression, &mut made);
            cx.afford(b.body.inst_count())?;
        }
        Ok(())
    })
}

/// A debug instruction must cause no code, so it keeps a constant only if that is legal under its casts.
pub fn simplify_debug_values(cx: Context, b: &mut Builder, inst: Inst) -> Result<Edit> {
    for operand in b.body.operands_mut(inst) {
        *operand = operand.as_const().map_or(*operand, |constant| cx.module.strip_casts(constant).into());
    }
    if !cx.needs(b.body, inst).is_empty() {
        b.body.forget_debug_values(inst);
    }
    Ok(Edit::Keep)
}
