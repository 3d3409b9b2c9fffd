//! Gives every pointer the pointee that its uses need, as SPIR-V and LLVM up to 15 demand.
//!
//! Casts make the result valid, and inference only saves casts. Each definition gets a type
//! ([`infer`], [`define`]), each use states the type that it needs ([`needs`]), and where the two differ,
//! one cast goes after the definition ([`casts`]). Signatures are settled before bodies.

mod casts;
mod constants;
mod define;
mod infer;
mod needs;

use constants::TypedConstants;
use infer::Inference;

use crate::{Body, FuncId, GlobalKind, Module, Result, Type};

pub fn assign(module: &mut Module) -> Result<()> {
    assign_outside_bodies(module);
    module.for_each_body_in_parallel(BodyAssigner::default, BodyAssigner::assign)
}

/// Settles signatures and initialisers.
fn assign_outside_bodies(module: &mut Module) {
    let mut inference = Inference::default();
    for id in module.functions.ids() {
        if !module.functions[id].removed {
            let ty = inference.signature(module, id);
            if ty != module.functions[id].ty() {
                module.retype_function(id, ty, module.function_space(id));
            }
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

/// Works on one body at a time and keeps scratch space between them.
#[derive(Default)]
struct BodyAssigner {
    inference: Inference,
    constants: TypedConstants,
    /// Each instruction's type as it came.
    declared: Vec<Type>,
}

impl BodyAssigner {
    fn assign(&mut self, module: &Module, id: FuncId, body: &mut Body) -> Result<()> {
        self.declared.clear();
        self.declared.extend(body.all_instructions_mut().iter().map(|instruction| instruction.ty));
        let inference = (!module.typed_pointers).then(|| {
            self.inference.survey(module, id, body);
            &mut self.inference
        });
        define::define_types(module, id, body, inference);
        casts::insert(module, id, body, &self.declared, &mut self.constants)
    }
}

/// `pointer`, a pointer type or a vector of one, with another pointee.
fn repoint(module: &Module, pointer: Type, pointee: Type) -> Type {
    let types = &module.types;
    match types.space(pointer) {
        Some(space) if types.pointee(types.scalar(pointer)) != Some(pointee) => {
            types.shaped_like(pointer, types.pointer_to(pointee, space))
        }
        _ => pointer,
    }
}

/// What a pointer, or each of a vector of them, points to.
fn pointee_of(module: &Module, pointer: Type) -> Option<Type> {
    module.types.pointee(module.types.scalar(pointer))
}
