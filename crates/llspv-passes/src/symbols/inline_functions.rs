//! Every module that uses an inline function or a template has its own `linkonce_odr` copy. Without
//! `SPV_KHR_linkonce_odr` two exports of one name cannot be linked, so a module with kernels keeps its copies to itself.
//! A library exports them, since libclc and its like have that linkage on all that they offer.
//!
//! ```text
//! define linkonce_odr void @f()     define internal void @f()
//! ```

use llspv_grammar::Extension;
use llspv_ir::{Linkage, Module, Result};

use crate::{Changed, Invariants, Pass, Session};

pub const PASS: Pass =
    Pass { name: "inline-functions", needs: Invariants::NONE, leaves: Invariants::NONE, run };

fn run(module: &mut Module, session: &mut Session) -> Result<Changed> {
    let profile = &session.profile;
    if profile.allows(Extension::KhrLinkonceOdr)
        || !module.live_functions().any(|(_, function)| function.is_kernel())
    {
        return Ok(Changed::No);
    }
    let mut changed = Changed::No;
    for id in module.functions.ids() {
        let function = &mut module.functions[id];
        if function.linkage == Linkage::LinkOnceOdr {
            (function.linkage, changed) = (Linkage::Internal, Changed::Yes);
        }
    }
    Ok(changed)
}
