//! Which functions and globals can be reached from some others, through calls, addresses and initialisers.

use crate::{Body, Const, FuncId, IdMap, Module, Result, TiVec};

/// Says, of a module whose bodies are not read yet, what the functions that are worth reading are reached from.
pub type Roots<'a> = &'a (dyn Fn(&Module) -> Vec<Const> + Sync);

/// A set of constants that is closed under use. A function or a global is in it if its address is.
pub struct Reachable<'m> {
    module: &'m Module,
    is_reached: TiVec<Const, bool>,
    follows_debug_uses: bool,
}

impl<'m> Reachable<'m> {
    /// An empty set. What only a debug instruction names will not join it.
    pub fn new(module: &'m Module) -> Self {
        Self { module, is_reached: vec![false; module.constant_count()].into(), follows_debug_uses: false }
    }

    /// An empty set, in which the operand of a debug instruction is a use like any other.
    pub fn with_debug_uses(module: &'m Module) -> Self {
        Self { follows_debug_uses: true, ..Self::new(module) }
    }

    pub fn contains(&self, constant: Const) -> bool {
        self.is_reached[constant]
    }

    /// Adds `roots` and all that they reach.
    pub fn extend(&mut self, roots: impl IntoIterator<Item = Const>) {
        self.extend_and_visit(roots, |_| ());
    }

    /// As [`extend`](Self::extend), and shows `visit` each constant that is new to the set.
    pub fn extend_and_visit(&mut self, roots: impl IntoIterator<Item = Const>, mut visit: impl FnMut(Const)) {
        let (module, follows_debug_uses) = (self.module, self.follows_debug_uses);
        let mut pending = Vec::new();
        self.is_reached.resize(module.constant_count(), false);
        let is_reached = self.is_reached.as_mut_slice();
        let mut reach = move |constant: Const, pending: &mut Vec<Const>| {
            if !std::mem::replace(&mut is_reached[constant], true) {
                pending.push(constant);
            }
        };
        roots.into_iter().for_each(|root| reach(root, &mut pending));
        while let Some(constant) = pending.pop() {
            visit(constant);
            let initializer = module.as_global(constant).and_then(|id| module.globals[id].initializer);
            for &part in module.constant_parts(constant).iter().chain(&initializer) {
                reach(part, &mut pending);
            }
            let Some(body) = module.as_function(constant).and_then(|id| module.body(id)) else { continue };
            body.for_each_constant(
                |op| follows_debug_uses || !op.is_debug(),
                |used| reach(used, &mut pending),
            );
        }
    }
}

impl Module {
    /// For a module that has no bodies yet: calls `read` on each function that `roots` reach, through the bodies that
    /// it gives.
    pub fn read_reached<T: AsRef<Body>>(
        &self,
        roots: Roots,
        mut read: impl FnMut(FuncId) -> Result<Option<T>>,
    ) -> Result<IdMap<FuncId, T>> {
        let (mut reachable, mut all, mut pending) = (Reachable::new(self), IdMap::default(), Vec::new());
        reachable.extend_and_visit(roots(self), |constant| pending.extend(self.as_function(constant)));
        while let Some(id) = pending.pop() {
            let Some(found) = read(id)? else { continue };
            let body = found.as_ref();
            let operands = body.insts().flat_map(|inst| body.operands(inst));
            let constants = operands.filter_map(|operand| operand.as_const());
            reachable.extend_and_visit(constants, |constant| pending.extend(self.as_function(constant)));
            all.insert(id, found);
        }
        Ok(all)
    }

    /// Removes every function and global that `roots` do not reach. Debug information and other metadata that named one
    /// get an undefined value.
    pub fn remove_unreachable(&mut self, roots: Vec<Const>) {
        let mut reachable = Reachable::new(self);
        reachable.extend(roots);
        let is_reached = reachable.is_reached;
        for id in self.functions.ids() {
            if !is_reached[self.functions[id].address()] {
                self.remove_function(id);
            }
        }
        for id in self.globals.ids() {
            let global = &mut self.globals[id];
            global.removed |= !is_reached[global.address()];
        }
        self.map_constants(|module, constant| {
            let is_address = module.as_function(constant).is_some() || module.as_global(constant).is_some();
            (is_address && !is_reached[constant]).then(|| module.undef(module.constant(constant).ty))
        });
    }
}
