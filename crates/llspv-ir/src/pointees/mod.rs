//! Gives every pointer the pointee that its uses need, as SPIR-V and LLVM up to 15 demand.
//!
//! Casts make the result valid, and inference only saves casts. Each definition gets a type
//! (`infer`, `define`), each use states the type that it needs (`needs`), and where the two differ,
//! one cast goes after the definition (`casts`). Signatures are settled before bodies.

mod casts;
mod constants;
mod define;
mod infer;
mod needs;

use constants::TypedConstants;
use infer::Inference;

use crate::{Body, Const, FuncId, GlobalKind, Module, Result, TiVec, Type};

pub fn assign(module: &mut Module) -> Result<()> {
    let assignment = Assignment::begin(module);
    module.for_each_body_in_parallel(|| assignment.for_bodies(), BodyAssigner::assign)
}

/// The pass, for a caller that goes through the bodies anyway.
pub struct Assignment {
    with_pointers: TiVec<Const, bool>,
}

impl Assignment {
    /// Does all but the bodies.
    pub fn begin(module: &mut Module) -> Self {
        assign_outside_bodies(module);
        Self { with_pointers: constants::with_pointers_inside(module) }
    }

    pub fn for_bodies(&self) -> BodyAssigner<'_> {
        let (inference, constants, declared) = Default::default();
        BodyAssigner { with_pointers: &self.with_pointers, inference, constants, declared }
    }
}

/// Settles signatures and initialisers.
fn assign_outside_bodies(module: &mut Module) {
    let mut inference = Inference::default();
    let order = if module.typed_pointers {
        module.live_functions().map(|(id, _)| id).collect()
    } else {
        callees_first(module)
    };
    for id in order {
        let ty = inference.signature(module, id);
        if ty != module.functions[id].ty() {
            module.retype_function(id, ty, module.function_space(id));
        }
    }
    let mut constants = TypedConstants::default();
    for id in module.globals.ids() {
        let global = &module.globals[id];
        let ty =
            if global.kind == GlobalKind::Alias { module.constant(global.address()).ty } else { global.ty() };
        module.globals[id].initializer =
            global.initializer.map(|value| constants.with_type(module, value, ty));
    }
}

/// The functions in an order that lets a pointer learn its type from the function that it is passed to.
fn callees_first(module: &Module) -> Vec<FuncId> {
    let callees = |id: FuncId| {
        let takes_pointers =
            module.types.parts(module.functions[id].ty()).any(|ty| module.types.is_pointer(ty));
        let body = module.body(id).into_iter().filter(move |_| takes_pointers);
        (id, body.flat_map(|body| body.insts().filter_map(|inst| body.callee(module, inst))))
    };
    let mut is_seen = vec![false; module.functions.len()];
    let mut is_new = |id: &FuncId| !std::mem::replace(&mut is_seen[id.index()], true);
    let (mut order, mut path) = (Vec::new(), Vec::new());
    for (root, _) in module.live_functions() {
        path.extend(is_new(&root).then(|| callees(root)));
        while let Some((_, rest)) = path.last_mut() {
            match rest.find(&mut is_new) {
                Some(callee) => path.push(callees(callee)),
                None => order.extend(path.pop().map(|(id, _)| id)),
            }
        }
    }
    order
}

/// Works on one body at a time and keeps scratch space between them.
pub struct BodyAssigner<'a> {
    with_pointers: &'a TiVec<Const, bool>,
    inference: Inference,
    constants: TypedConstants,
    /// Each instruction's type as it came.
    declared: Vec<Type>,
}

impl BodyAssigner<'_> {
    pub fn assign(&mut self, module: &Module, id: FuncId, body: &mut Body) -> Result<()> {
        self.declared.clear();
        self.declared.extend(body.all_instructions_mut().iter().map(|instruction| instruction.ty));
        let inference = (!module.typed_pointers).then(|| {
            self.inference.survey(module, id, body);
            &mut self.inference
        });
        define::define_types(module, id, body, inference);
        casts::insert(module, id, body, &self.declared, self.with_pointers, &mut self.constants)
    }
}

/// `pointer`, a pointer type or a vector of one, with another pointee.
#[inline]
fn repoint(module: &Module, pointer: Type, pointee: Type) -> Type {
    let types = &module.types;
    match types.space(pointer).filter(|_| pointee_of(module, pointer) != Some(pointee)) {
        Some(space) => types.shaped_like(pointer, types.pointer_to(pointee, space)),
        None => pointer,
    }
}

/// What a pointer, or each of a vector of them, points to.
#[inline]
fn pointee_of(module: &Module, pointer: Type) -> Option<Type> {
    module.types.pointee(module.types.scalar(pointer))
}
