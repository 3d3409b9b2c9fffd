//! Without `SPV_INTEL_maximum_registers`, turns a size of register file into the annotation that Intel's driver reads.
//!
//! ```text
//! @k() mode(MaximumRegistersINTEL 2)            @k() decorate(UserSemantic "num-thread-per-eu 4")
//! ```
//!
//! Before that extension, DPC++ wrote 0, 1 or 2 for an automatic, a small or a large register file, in the metadata
//! that now holds a number of registers.

use llspv_grammar::{Decoration, ExecutionMode, Extension};
use llspv_ir::{Decorated, Mode, Module, Result};

use crate::{Changed, Invariants, Pass, Session};

pub const PASS: Pass =
    Pass { name: "register-modes", needs: Invariants::NONE, leaves: Invariants::ADVICE_FORMS_CHOSEN, run };

/// How many threads share an execution unit, for each size. Zero leaves it to the driver.
const THREADS: [u32; 3] = [0, 8, 4];

fn run(module: &mut Module, session: &mut Session) -> Result<Changed> {
    if session.profile.allows(Extension::IntelMaximumRegisters) {
        return Ok(Changed::No);
    }
    let mut changed = Changed::No;
    for id in module.functions.ids() {
        for (size, threads) in (0..).zip(THREADS) {
            let is_size = |mode: &Mode| *mode == Mode::new(ExecutionMode::MaximumRegistersINTEL, &[size]);
            let Some(index) = module.functions[id].modes.iter().position(is_size) else { continue };
            let text = module.strings.intern(format!("num-thread-per-eu {threads}"));
            let function = &mut module.functions[id];
            function.modes.remove(index);
            function.decorations.push(Decorated::with_string(Decoration::UserSemantic, text));
            changed = Changed::Yes;
        }
    }
    Ok(changed)
}
