//! Device-side enqueue: `enqueue_kernel`, the kernel queries, and the blocks that they take.
//!
//! A front end turns a block into an invoke function and a literal that holds its captures. SPIR-V has no
//! function pointers, so both must be found from the arguments of a call, whatever an optimiser has done to
//! them. [`calls`] knows each generation's arguments, [`sites`] traces them with [`resolve`], [`block`] makes an
//! entry point and a literal of what it finds, [`operands`] writes the instruction, and [`addresses`] removes the
//! function addresses that are then left over. [`forward`] runs those steps, and [`reverse`] writes calls again.

mod addresses;
mod block;
mod calls;
mod forward;
mod operands;
mod resolve;
mod reverse;
mod sites;

use llspv_ir::{Module, Symbol};
use rustc_hash::FxHashSet;

pub use forward::{EnqueueOperands, recognise};
pub use reverse::{CallForm, spell};

/// Makes names for functions that no symbol of the module has.
struct Names(FxHashSet<Symbol>);

impl Names {
    fn of(module: &Module) -> Self {
        let functions = module.live_functions().map(|(_, function)| function.name);
        Self(functions.chain(module.live_globals().map(|(_, global)| global.name)).collect())
    }

    /// `stem` and `ending`, with a number between them if need be.
    fn fresh(&mut self, module: &Module, stem: &str, ending: &str) -> Symbol {
        let numbered = (self.0.len()..).map(|number| format!("{stem}_{number}{ending}"));
        let mut names =
            [format!("{stem}{ending}")].into_iter().chain(numbered).map(|name| module.strings.intern(name));
        names.find(|&name| self.0.insert(name)).expect("numbers do not run out")
    }
}
