//! Variables that something outside the module writes.
//!
//! SPIR-V cannot say that the host writes a variable, but a driver must assume so of one that is exported and not
//! constant. The definition of an `available_externally` variable is another module's, and a copy would miss its changes.
//!
//! ```text
//! @host = internal externally_initialized constant i32 0       @host = global i32 0
//! @other = available_externally global i32 0                   @other = external global i32
//! ```

use llspv_ir::{GlobalKind, Linkage, Module, Result};

use crate::{Changed, Invariants, Pass, Session};

pub const PASS: Pass =
    Pass { name: "shared-variables", needs: Invariants::NONE, leaves: Invariants::PLAIN_VARIABLES, run };

fn run(module: &mut Module, _: &mut Session) -> Result<Changed> {
    let mut changed = Changed::No;
    for id in module.globals.ids() {
        let global = &mut module.globals[id];
        if global.externally_initialized {
            (global.kind, global.is_retained, changed) = (GlobalKind::Variable, true, Changed::Yes);
            if global.linkage.is_local() {
                global.linkage = Linkage::External;
            }
        }
        if (global.linkage, global.kind) == (Linkage::AvailableExternally, GlobalKind::Variable) {
            (global.linkage, global.initializer, changed) = (Linkage::External, None, Changed::Yes);
        }
    }
    Ok(changed)
}
