//! SPIR-V forbids calling an entry point, so a kernel that is called gives its body to a function.
//!
//! ```text
//! define kernel void @k() { … }        define kernel void @k() { call @k.body() }
//!                                      define internal void @k.body() { … }
//!   call @k()                            call @k.body()
//! ```

use llspv_ir::{Module, Result, wrappers};

use crate::{Changed, Invariants, Pass, Session};

pub const PASS: Pass = Pass {
    name: "called-kernels",
    needs: Invariants::NO_ALIASES,
    leaves: Invariants::NO_CALLED_KERNELS,
    run,
};

fn run(module: &mut Module, _: &mut Session) -> Result<Changed> {
    wrappers::separate_called_kernels(module, ["", ".body"]).map(Changed::from)
}
