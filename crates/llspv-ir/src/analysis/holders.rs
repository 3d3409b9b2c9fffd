//! Which constants are of some kind, or have one of that kind among their parts.

use crate::{Body, Const, Global, GlobalId, Module, TiVec};

/// It knows nothing of the constants that are made after it.
pub struct Holders {
    holds: TiVec<Const, bool>,
    is_empty: bool,
}

impl Holders {
    /// The constants that are wanted or hold one that is, at any depth.
    pub fn new(module: &Module, mut is_wanted: impl FnMut(Const) -> bool) -> Self {
        let mut holds: TiVec<Const, bool> = TiVec::with_capacity(module.constant_count());
        // A constant's parts come before it.
        for constant in module.constants.table.ids() {
            holds
                .push(is_wanted(constant) || module.constant_parts(constant).iter().any(|&part| holds[part]));
        }
        Self { is_empty: !holds.contains(&true), holds }
    }

    /// The holders of the address of a variable that is wanted.
    pub fn of_variables(module: &Module, is_wanted: impl Fn(GlobalId) -> bool) -> Self {
        Self::new(module, |constant| module.as_global(constant).is_some_and(&is_wanted))
    }

    #[inline]
    pub fn contains(&self, constant: Const) -> bool {
        self.holds.get(constant) == Some(&true)
    }

    /// The variables whose initialisers are among them.
    pub fn variables<'m>(&self, module: &'m Module) -> impl Iterator<Item = (GlobalId, &'m Global)> {
        module
            .live_globals()
            .filter(|(_, global)| global.initializer.is_some_and(|value| self.contains(value)))
    }

    /// Has instructions [compute](Body::compute_constants) those that the body uses.
    pub fn compute_in(&self, module: &Module, body: &mut Body) {
        if !self.is_empty {
            body.compute_constants(module, |constant| self.contains(constant));
        }
    }
}
