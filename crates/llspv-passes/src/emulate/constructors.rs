//! Makes ordinary kernels of initialisers and finalisers, which the layer launches.
//!
//! ```text
//! define kernel void @setup() Initializer        define kernel void @setup()      ; its role is in the record
//! ```

use llspv_grammar::{ExecutionMode, Features};
use llspv_ir::{Module, Result};

use super::record::Role;
use crate::{Changed, Invariants, Pass, Session};

pub const PASS: Pass =
    Pass { name: "emulate-constructors", needs: Invariants::LEGAL_BODIES, leaves: Invariants::EMULATED, run };

fn role_of(mode: ExecutionMode) -> Option<Role> {
    match mode {
        ExecutionMode::Initializer => Some(Role::Initializer),
        ExecutionMode::Finalizer => Some(Role::Finalizer),
        _ => None,
    }
}

fn run(module: &mut Module, session: &mut Session) -> Result<Changed> {
    // A driver that runs them would set no hidden parameter.
    let driver_can = session.profile.has(Features::INITIALIZERS) && session.kernels.record.kernels.is_empty();
    if !session.options.for_layer || driver_can {
        return Ok(Changed::No);
    }
    for id in module.functions.ids() {
        let function = &mut module.functions[id];
        if function.removed {
            continue;
        }
        let modes = function.modes.extract_if(.., |mode| role_of(mode.kind).is_some());
        let roles: Vec<Role> = modes.filter_map(|mode| role_of(mode.kind)).collect();
        let Some((&first, others)) = roles.split_first() else { continue };
        let entry = session.kernels.entry(module, id);
        entry.role = first;
        let entry = entry.clone();
        let again = others.iter().map(|&role| super::record::Kernel { role, ..entry.clone() });
        session.kernels.record.kernels.extend(again);
    }
    Ok(Changed::Yes)
}
