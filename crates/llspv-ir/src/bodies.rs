//! A module's bodies. They are apart from its functions, so that a pass can change them while it reads the rest.

use crate::{Attrs, Body, Builder, FuncId, IdMap, Linkage, Module, Result, Symbol, Type, Value, parallel};

/// The bodies that were taken out of a module.
#[derive(Default)]
pub struct Bodies(IdMap<FuncId, Box<Body>>);

impl Bodies {
    /// Each body, in order.
    pub fn all_mut(&mut self) -> Vec<(FuncId, &mut Body)> {
        self.0.iter_mut().map(|(id, body)| (id, &mut **body)).collect()
    }
}

impl Module {
    /// `None` for a declaration, and while a pass holds the body.
    pub fn body(&self, id: FuncId) -> Option<&Body> {
        self.bodies.0.get_ref(id).map(Box::as_ref)
    }

    pub fn body_mut(&mut self, id: FuncId) -> Option<&mut Body> {
        self.bodies.0.slot(id).as_deref_mut()
    }

    /// Every body, in order.
    pub fn bodies(&self) -> impl Iterator<Item = (FuncId, &Body)> {
        self.bodies.0.iter().map(|(id, body)| (id, &**body))
    }

    pub fn set_body(&mut self, id: FuncId, body: Body) {
        self.functions[id].is_defined = true;
        self.bodies.0.insert(id, Box::new(body));
    }

    /// Adds an internal function. `build` is given its parameters, leaves the last block open, and gives what it returns.
    pub fn define_function(
        &mut self,
        name: Symbol,
        params: &[Type],
        build: impl FnOnce(&mut Builder, &[Value]) -> Option<Value>,
    ) -> FuncId {
        let mut body = Body::new(params);
        let values: Vec<Value> = body.params().map(Value::from).collect();
        let mut b = Builder::new(self, &mut body);
        let result = build(&mut b, &values);
        let ty = self.types.function(result.map_or(Type::VOID, |it| b.type_of(it)), params, false);
        b.ret(result);
        drop(b);
        let id = self.add_function(name, ty, Attrs::NONE);
        self.functions[id].linkage = Linkage::Internal;
        self.set_body(id, body);
        id
    }

    /// Gives back its body, if it has one.
    pub fn remove_function(&mut self, id: FuncId) -> Option<Body> {
        (self.functions[id].removed, self.functions[id].is_defined) = (true, false);
        self.bodies.0.slot(id).take().map(|body| *body)
    }

    /// For a last pass, which drops each body when it is done with it. The functions still count as defined.
    pub fn take_bodies(&mut self) -> Bodies {
        self.settle();
        std::mem::take(&mut self.bodies)
    }

    /// Lends every body to `pass`.
    pub fn with_bodies<T>(&mut self, pass: impl FnOnce(&Self, Vec<(FuncId, &mut Body)>) -> T) -> T {
        let mut bodies = self.take_bodies();
        let result = pass(self, bodies.all_mut());
        self.bodies = bodies;
        result
    }

    /// Lends one function's body to `pass`, if it has one. An error is placed in that function.
    pub fn with_body(
        &mut self,
        id: FuncId,
        pass: impl FnOnce(&mut Self, &mut Body) -> Result<()>,
    ) -> Result<()> {
        let Some(mut body) = self.bodies.0.slot(id).take() else { return Ok(()) };
        let result = pass(self, &mut body);
        self.bodies.0.insert(id, body);
        result.map_err(|error| self.blame(id, error))
    }

    /// Lends each body to `pass`, in order. Functions that the pass adds are not visited.
    pub fn for_each_body(
        &mut self,
        mut pass: impl FnMut(&Self, FuncId, &mut Body) -> Result<()>,
    ) -> Result<()> {
        self.settle();
        self.functions.ids().try_for_each(|id| self.with_body(id, |module, body| pass(module, id, body)))
    }

    /// As [`for_each_body`](Self::for_each_body), in [`parallel`]. The pass sees no
    /// other body. It must add no global, nor a function unless [`sort_functions`](Self::sort_functions) follows.
    pub fn for_each_body_in_parallel<Scratch>(
        &mut self,
        scratch: impl Fn() -> Scratch + Sync,
        pass: impl Fn(&mut Scratch, &Self, FuncId, &mut Body) -> Result<()> + Sync,
    ) -> Result<()> {
        self.with_bodies(|module, bodies| {
            let work = |scratch: &mut Scratch, (id, body)| {
                pass(scratch, module, id, body).map_err(|error| module.blame(id, error))
            };
            parallel::map(bodies, scratch, work).map(drop)
        })
    }

    /// The functions whose bodies pass `test`, in order.
    pub fn functions_where(&self, test: impl Fn(&Body) -> bool) -> Vec<FuncId> {
        self.bodies().filter(|(_, body)| test(body)).map(|(id, _)| id).collect()
    }
}
