//! Turns the constant expressions that a body uses into instructions, so that the other passes see them.
//! Each is computed once, in the entry block, which also serves phis.
//!
//! ```text
//! ret i64 ptrtoint (ptr @g to i64)     %0 = ptrtoint ptr @g to i64
//!                                      ret i64 %0
//! ```

use llspv_ir::{Body, Inst, Op, Result};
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
