//! Keeps debug information from adding code. A constant in a debug instruction loses its casts, and if it is still
//! not legal the value is dropped, where an ordinary instruction would have it computed.
//!
//! ```text
//! dbg.value(bitcast (@g), !a)      dbg.value(@g, !a)
//! dbg.value(ptrtoint (@g), !b)     dbg.value(<no value>, !b)
//! ```

use llspv_ir::{Builder, Edit, Inst, Result};

use super::context::Context;

pub fn lower(cx: Context, b: &mut Builder, inst: Inst) -> Result<Edit> {
    for operand in b.body.operands_mut(inst) {
        *operand = operand.as_const().map_or(*operand, |constant| cx.module.strip_casts(constant).into());
    }
    if !cx.needs(b.body, inst).is_empty() {
        b.body.forget_debug_values(inst);
    }
    Ok(Edit::Keep)
}
