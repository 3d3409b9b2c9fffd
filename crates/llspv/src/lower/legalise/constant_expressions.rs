//! Turns the constant expressions that a body uses into instructions, so that the other passes see them.
//! Each is computed once, in the entry block, which also serves phis.

use llspv_ir::{Body, Builder, Const, ConstKind, Edit, Inst, Op, Operands, Result, Value};
use rustc_hash::FxHashMap;

use super::context::{Context, at_entry};
use super::legal::Needs;

pub fn run(cx: Context, body: &mut Body) -> Result<()> {
    let has_one = |&inst: &Inst| cx.needs(body, inst).contains(Needs::CONSTANT_EXPRESSIONS);
    let users: Vec<Inst> = body.insts().filter(has_one).collect();
    let mut expanded = FxHashMap::default();
    at_entry(cx.module, body, |b| {
        for user in users {
            b.pos = b.body[user].pos;
            let mut operands = b.operands(user);
            if let (Op::Call { .. }, Some(callee)) = (b.body[user].op, operands[0].as_const())
                && cx.module.as_function(cx.module.strip_casts(callee)).is_some()
            {
                operands[0] = cx.module.strip_casts(callee).into();
            }
            for operand in &mut operands {
                *operand = operand.as_const().map_or(*operand, |it| expand(cx, b, it, &mut expanded));
            }
            b.body.set_operands(user, &operands);
            cx.afford(b.body.inst_count())?;
        }
        Ok(())
    })
}

fn expand(cx: Context, b: &mut Builder, constant: Const, expanded: &mut FxHashMap<Const, Value>) -> Value {
    let has_expression = |constant| cx.constant_needs(constant).contains(Needs::CONSTANT_EXPRESSIONS);
    if !has_expression(constant) {
        return constant.into();
    }
    if let Some(&value) = expanded.get(&constant) {
        return value;
    }
    let (module, parts) = (cx.module, cx.module.constant_parts(constant));
    let ty = module.constant(constant).ty;
    let values: Operands = parts.iter().map(|&part| expand(cx, b, part, expanded)).collect();
    let value = if let ConstKind::Expr(expr) = &module.constant(constant).kind {
        b.add(expr.op, expr.flags, ty, &values).into()
    } else {
        let blank =
            |&part: &Const| if has_expression(part) { module.null(module.constant(part).ty) } else { part };
        let rest = module.aggregate(ty, parts.iter().map(blank).collect::<Vec<_>>());
        let computed = (0..).zip(values).filter(|(_, value)| value.as_inst().is_some());
        computed.fold(rest.into(), |whole, (index, value)| b.insert(whole, value, index))
    };
    expanded.insert(constant, value);
    value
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
