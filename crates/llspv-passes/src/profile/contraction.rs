//! Overrules what the IR says about fusing a product and a sum, if the user asks.
//!
//! ```text
//! @k()                                   @k() mode(ContractionOff)      ; for `Off`
//!   %p = fmul contract %a, %b              %p = fmul %a, %b
//! ```

use llspv_grammar::ExecutionMode;
use llspv_ir::{Flags, Mode, Module, Result};

use crate::{Changed, Invariants, Pass, Session};

pub const PASS: Pass = Pass { name: "contraction", needs: Invariants::NONE, leaves: Invariants::NONE, run };

/// Whether kernels may fuse a product and a sum.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Contraction {
    /// Where the IR allows it.
    #[default]
    On,
    /// Only where the IR calls a function for that, such as `llvm.fma` or `llvm.fmuladd`.
    Off,
    /// Everywhere.
    Fast,
}

fn run(module: &mut Module, session: &mut Session) -> Result<Changed> {
    let contraction = session.options.contraction;
    if contraction == Contraction::On {
        return Ok(Changed::No);
    }
    let strict = Mode::new(ExecutionMode::ContractionOff, &[]);
    for id in module.functions.ids() {
        let function = &mut module.functions[id];
        function.modes.retain(|mode| *mode != strict);
        function
            .modes
            .extend((contraction == Contraction::Off && function.is_kernel()).then(|| strict.clone()));
    }
    if contraction == Contraction::Fast {
        module.add_named_md(Module::ALLOWS_CONTRACTION, Vec::new());
    } else {
        // A flag would overrule the mode.
        module.for_each_body(|_, _, body| {
            body.all_instructions_mut().iter_mut().for_each(|it| it.flags -= Flags::ALLOW_CONTRACTION);
            Ok(())
        })?;
    }
    Ok(Changed::Yes)
}
