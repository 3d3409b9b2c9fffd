//! Gives every pointer the pointee that its uses need, as SPIR-V and LLVM up to 15 demand.
//!
//! Casts make the result valid, and inference only saves casts. Each definition gets a type
//! (`infer`, `define`), each use states the type that it needs (`needs`), and where the two differ,
//! one cast goes after the definition (`casts`). Signatures are settled before bodies.

mod casts;
mod constants;
mod define;
mod imports;
mod infer;
mod needs;

use constants::{TypedConstants, WithPointers};
use infer::Inference;

use crate::analysis::CallGraph;
use crate::{Body, FuncId, GlobalKind, Module, Result, Type, TypeKind};

pub fn assign(module: &mut Module) -> Result<()> {
    let assignment = Assignment::begin(module);
    module.for_each_body_in_parallel(|| assignment.for_bodies(), BodyAssigner::assign)
}

/// The pass, for a caller that goes through the bodies anyway.
pub struct Assignment {
    with_pointers: WithPointers,
}

impl Assignment {
    /// Does all but the bodies.
    pub fn begin(module: &mut Module) -> Self {
        assign_outside_bodies(module);
        Self { with_pointers: WithPointers::new(module) }
    }

    pub fn for_bodies(&self) -> BodyAssigner<'_> {
        let (inference, constants, declared) = Default::default();
        BodyAssigner { with_pointers: &self.with_pointers, inference, constants, declared }
    }
}

/// Settles signatures and initialisers.
fn assign_outside_bodies(module: &mut Module) {
    let mut inference = Inference::default();
    let mut order: Vec<FuncId> = module.functions.ids().collect();
    if !module.typed_pointers {
        // A pointer learns its type from the function that it is passed to.
        order = CallGraph::new(module).components().flatten().collect();
    }
    order.retain(|&id| !module.functions[id].removed);
    for id in order {
        let ty = inference.signature(module, id);
        if ty != module.functions[id].ty() {
            module.retype_function(id, ty, module.function_space(id));
        }
    }
    if !module.typed_pointers {
        imports::infer_from_calls(module, &mut inference);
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

/// Works on one body at a time and keeps scratch space between them.
pub struct BodyAssigner<'a> {
    with_pointers: &'a WithPointers,
    inference: Inference,
    constants: TypedConstants,
    /// Each instruction's type as it came, if any user needs that.
    declared: Vec<Type>,
}

impl BodyAssigner<'_> {
    pub fn assign(&mut self, module: &Module, id: FuncId, body: &mut Body) -> Result<()> {
        self.declared.clear();
        if body.may_have_kind(needs::TAKE_DECLARED) {
            self.declared.extend(body.all_instructions().iter().map(|instruction| instruction.ty));
        }
        let inference = (!module.typed_pointers).then(|| {
            self.inference.survey(module, id, body);
            &mut self.inference
        });
        define::define_types(module, id, body, inference);
        casts::insert(module, id, body, &self.declared, self.with_pointers, &mut self.constants)
    }
}

/// `pointer`, a pointer type or a vector of one, with another pointee.
#[inline(always)]
fn repoint(module: &Module, pointer: Type, pointee: Type) -> Type {
    match module.types[pointer] {
        TypeKind::Pointer { pointee: own, .. } if own == pointee => pointer,
        TypeKind::Pointer { space, .. } => module.types.pointer_to(pointee, space),
        _ => repoint_lanes(module, pointer, pointee),
    }
}

#[cold]
fn repoint_lanes(module: &Module, pointers: Type, pointee: Type) -> Type {
    let types = &module.types;
    types
        .space(pointers)
        .map_or(pointers, |space| types.shaped_like(pointers, types.pointer_to(pointee, space)))
}

/// What a pointer, or each of a vector of them, points to.
#[inline]
fn pointee_of(module: &Module, pointer: Type) -> Option<Type> {
    module.types.pointee(module.types.scalar(pointer))
}
