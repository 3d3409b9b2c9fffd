//! Names the kernels that have no name, as an object file would. A host asks for a kernel by name, and no two entry
//! points may share one.
//!
//! ```text
//! define kernel void @0()     define kernel void @__unnamed_1()
//! ```

use llspv_ir::{FuncId, Module, Result, Symbol};
use rustc_hash::FxHashSet;

use crate::{Changed, Invariants, Pass, Session};

pub const PASS: Pass =
    Pass { name: "unnamed-kernels", needs: Invariants::NONE, leaves: Invariants::NONE, run };

fn run(module: &mut Module, _: &mut Session) -> Result<Changed> {
    let unnamed = module.live_functions().filter(|(_, it)| it.is_kernel() && it.name == Symbol::EMPTY);
    let unnamed: Vec<FuncId> = unnamed.map(|(id, _)| id).collect();
    if unnamed.is_empty() {
        return Ok(Changed::No);
    }
    let taken: FxHashSet<Symbol> = module.symbol_names().collect();
    let candidates = (1..).map(|number| module.strings.intern(format!("__unnamed_{number}")));
    let names: Vec<Symbol> = candidates.filter(|name| !taken.contains(name)).take(unnamed.len()).collect();
    for (id, name) in unnamed.into_iter().zip(names) {
        module.functions[id].name = name;
    }
    Ok(Changed::Yes)
}
