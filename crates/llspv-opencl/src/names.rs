//! Names for the functions that a pass adds.

use llspv_ir::{Module, Symbol};
use rustc_hash::FxHashSet;

/// Makes names for functions that no symbol of the module has.
pub(crate) struct Names(FxHashSet<Symbol>);

impl Names {
    pub fn of(module: &Module) -> Self {
        Self(module.symbol_names().collect())
    }

    /// `stem` and `ending`, with a number between them if need be.
    pub fn fresh(&mut self, module: &Module, stem: &str, ending: &str) -> Symbol {
        let numbered = (self.0.len()..).map(|number| format!("{stem}_{number}{ending}"));
        let mut names =
            [format!("{stem}{ending}")].into_iter().chain(numbered).map(|name| module.strings.intern(name));
        names.find(|&name| self.0.insert(name)).expect("numbers do not run out")
    }
}
