//! The shape of a pass that concerns few bodies, and leaves the others alone.

use llspv_ir::{Body, Builder, Edit, Inst, Kinds, Module, Result};

use crate::Changed;

pub fn change_bodies(
    module: &mut Module,
    is_concerned: impl Fn(&Module, &Body) -> bool,
    mut change: impl FnMut(&Module, &mut Body) -> Result<()>,
) -> Result<Changed> {
    let concerned = module.functions_where(|body| is_concerned(module, body));
    for &id in &concerned {
        module.with_body(id, |module, body| change(module, body))?;
    }
    Ok(Changed::from(!concerned.is_empty()))
}

/// Shows `rewrite` each instruction that is of one of `kinds`, and is concerned.
pub fn rewrite_instructions(
    module: &mut Module,
    kinds: Kinds,
    is_concerned: impl Fn(&Module, &Body, Inst) -> bool,
    mut rewrite: impl FnMut(&mut Builder, Inst) -> Result<Edit>,
) -> Result<Changed> {
    let has_one =
        |module: &Module, body: &Body| body.insts_of(kinds).any(|inst| is_concerned(module, body, inst));
    change_bodies(module, has_one, |module, body| {
        body.rewrite_where(module, kinds, |body, inst| is_concerned(module, body, inst), &mut rewrite)
    })
}
