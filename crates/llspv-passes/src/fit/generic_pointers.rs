//! Replaces generic pointers, for a device that lacks them. Where a pointer's space can be inferred, it gets that space's
//! type, in a clone of its function if callers differ. Otherwise it becomes a global pointer with a tag in its top bits.
//!
//! ```text
//! define i32 @get(ptr generic %p)              define i32 @get(ptr local %p)
//!   %g = addrspacecast ptr local %l
//!   call @get(%g)                                call @get(%l)
//!
//!   %p = load ptr generic, %table                %p = load ptr global, %table
//!   %x = load i32, %p                            if tag(%p) is local:        %x = load i32, untag(%p) as ptr local
//!                                                else if tag(%p) is private: %x = load i32, untag(%p) as ptr private
//!                                                else:                       %x = load i32, %p
//! ```
//!
//! `spaces` does the work. It also serves drivers that have generic pointers, but do not know where
//! one points: on those, `to_global` and its kin never give null.

use llspv_grammar::{Capability, Class, Opcode, Workarounds};
use llspv_ir::analysis::PointerTracer;
use llspv_ir::{
    AddressSpace, Body, CastOp, Const, ConstKind, Edit, Error, FuncId, IdMap, Inst, Kinds, Module, Op,
    Result, TiVec, Type, TypeKind, Value,
};

use super::spaces::tags::Tags;
use super::spaces::{self, Spaces, Uncertain, fence_of, forget_promises};
use crate::legalise::functions::by_value;
use crate::legalise::functions::signatures::retype_params;
use crate::legalise::used_constants::used_constants;
use crate::{Changed, Invariants, Pass, Session};

pub const PASS: Pass =
    Pass { name: "generic-pointers", needs: Invariants::LEGAL_BODIES, leaves: Invariants::NONE, run };

const ADDRESS_SPACE_CAST: Op = Op::Cast(CastOp::AddrSpaceCast);

fn run(module: &mut Module, session: &mut Session) -> Result<Changed> {
    if session.profile.forbidden.contains(Capability::GenericPointer) {
        if !is_replaceable(module) {
            return Ok(Changed::No);
        }
        replace(module, session.profile.workarounds)?;
    } else if session.profile.needs(Workarounds::NO_ADDRESS_SPACE_QUERIES) && has_query(module) {
        module.for_each_body(|module, _, body| fold_queries(module, body))?;
        if has_query(module) && is_self_contained(module) && is_replaceable(module) {
            replace(module, session.profile.workarounds)?;
        }
        refuse_checked_casts(module)?;
    } else {
        return Ok(Changed::No);
    }
    Ok(Changed::Yes)
}

fn is_generic(module: &Module, ty: Type) -> bool {
    module.types.space(ty) == Some(AddressSpace::GENERIC)
}

/// Whether the module is a whole program. One that is not may exchange pointers with a module that has no tags.
pub fn is_self_contained(module: &Module) -> bool {
    let is_import =
        |constant| module.as_function(constant).is_some_and(|id| module.functions[id].is_declaration());
    let imports = |body: &Body| {
        body.insts().flat_map(|inst| body.operands(inst)).filter_map(|it| it.as_const()).any(is_import)
    };
    module.live_functions().any(|(_, function)| function.is_kernel())
        && !module.bodies().any(|(_, body)| imports(body))
}

/// Whether the module has generic pointers, and none that only the driver's own can stand for.
pub fn is_replaceable(module: &Module) -> bool {
    let needs_real_one = |body: &Body, inst: Inst| {
        let Op::Spirv(opcode) = body[inst].op else { return false };
        let mut types = body.operands(inst).iter().map(|&operand| body.type_of(module, operand));
        let is_for_runtime = matches!(opcode.class(), Class::Pipe | Class::DeviceSideEnqueue);
        types.any(|ty| is_generic(module, ty) && (is_for_runtime || ty.is_vector()))
    };
    // Only instructions can compute a tag. Null has none.
    let needs_tag = |constant: Const| {
        let pointer = cast_operand(module, constant).filter(|&it| !module.is_null(it));
        let from = pointer.and_then(|it| module.types.space(module.constant(it).ty));
        !matches!(from, None | Some(AddressSpace::GLOBAL | AddressSpace::GENERIC))
    };
    module.types.ids().any(|ty| is_generic(module, ty))
        && !module.bodies().any(|(_, body)| body.any(|inst| needs_real_one(body, inst)))
        && !used_constants(module).into_iter().any(needs_tag)
}

fn cast_operand(module: &Module, constant: Const) -> Option<Const> {
    match &module.constant(constant).kind {
        ConstKind::Expr(expr) if expr.op == ADDRESS_SPACE_CAST => expr.operands.first().copied(),
        _ => None,
    }
}

/// Leaves no generic pointer in a module that [`is_replaceable`].
pub fn replace(module: &mut Module, workarounds: Workarounds) -> Result<()> {
    module.for_each_body(|module, _, body| copy_arguments(module, body))?;
    module.functions.ids().try_for_each(|id| prepare_signature(module, id))?;
    let generic_values = |body: &Body| -> TiVec<Inst, bool> {
        (0..body.inst_count()).map(|index| is_generic(module, body[Inst::new(index)].ty)).collect()
    };
    let was_generic: IdMap<FuncId, _> =
        module.bodies().map(|(id, body)| (id, generic_values(body))).collect();
    module.map_types(|module, ty| match module.types[ty] {
        TypeKind::Pointer { space: AddressSpace::GENERIC, pointee } => {
            Some(module.types.pointer_to(pointee, AddressSpace::GLOBAL))
        }
        _ => None,
    });
    remove_idle_casts(module);
    module.spirv.capabilities.retain(|&capability| capability != Capability::GenericPointer);
    let anywhere = Spaces::GLOBAL | Spaces::PRIVATE | Spaces::LOCAL;
    let values = &|id, inst: Inst| was_generic.get_ref(id).is_some_and(|values| values[inst]);
    let tags = Tags::new(module, None);
    spaces::resolve(module, &Uncertain { values, anywhere, from_other_modules: anywhere, tags, workarounds })
}

/// Makes a bitcast of each constant cast between what was generic and global memory, and null of each cast of null.
fn remove_idle_casts(module: &mut Module) {
    let mut new: TiVec<Const, Const> = TiVec::new();
    // A constant's parts come before it.
    for old in (0..module.constant_count()).map(Const::new) {
        let (ty, pointer) = (module.constant(old).ty, cast_operand(module, old));
        new.push(match pointer {
            Some(pointer) if module.is_null(new[pointer]) => module.null(ty),
            Some(pointer) if module.types.agree(module.constant(pointer).ty, ty) => {
                module.cast_like(new[pointer], old)
            }
            _ => module.with_parts(old, module.constant_parts(old).iter().map(|&part| new[part]).collect()),
        });
    }
    module.map_constants(|_, old| new.get(old).copied());
}

/// The type that is passed by value through a generic parameter.
fn copied_type(module: &Module, id: FuncId, index: usize) -> Option<Type> {
    let param = *module.signature(id).params.get(index)?;
    by_value::copied_type(module, id, index).filter(|_| is_generic(module, param))
}

/// A driver cannot copy through a tag, so the caller makes the copy of an argument that is passed by value.
fn copy_arguments(module: &Module, body: &mut Body) -> Result<()> {
    body.rewrite(module, |b, inst| {
        let Some(callee) = b.body.callee(module, inst) else { return Ok(Edit::Keep) };
        for index in 0..b.body.operands(inst).len() - 1 {
            let Some(ty) = copied_type(module, callee, index) else { continue };
            let copy = by_value::copy_argument(b, inst, callee, index, ty);
            let argument = b.move_to_space(copy, AddressSpace::GENERIC);
            b.body.operands_mut(inst)[index + 1] = argument;
        }
        Ok(Edit::Keep)
    })
}

/// Settles the generic parameters that inference cannot: those of imports, and those that are passed by value.
fn prepare_signature(module: &mut Module, id: FuncId) -> Result<()> {
    let (function, mut signature) = (&module.functions[id], module.signature(id).clone());
    let mut attributes = module.attributes(function.attributes).clone();
    for (index, ty) in signature.params.iter_mut().enumerate().filter(|(_, ty)| is_generic(module, **ty)) {
        match copied_type(module, id, index) {
            Some(pointee) if function.is_kernel() => {
                *ty = module.types.pointer_to(pointee, AddressSpace::PRIVATE)
            }
            None if !function.is_declaration() => {}
            _ => forget_promises(attributes.param_mut(index)),
        }
    }
    module.functions[id].attributes = module.intern_attributes(attributes);
    if signature == *module.signature(id) {
        return Ok(());
    }
    let ty = module.types.function(signature.result, &signature.params, signature.variadic);
    module.retype_function(id, ty, module.function_space(id));
    module.with_body(id, |module, body| {
        retype_params(module, body, &signature.params, |b, param, _| {
            b.move_to_space(param, AddressSpace::GENERIC)
        });
        Ok(())
    })
}

fn is_query(op: Op) -> bool {
    matches!(op, Op::Spirv(Opcode::GenericCastToPtrExplicit | Opcode::GenericPtrMemSemantics))
}

fn has_query(module: &Module) -> bool {
    module.bodies().any(|(_, body)| body.insts_of(Kinds::SPIRV).any(|inst| is_query(body[inst].op)))
}

/// For a driver that would let each succeed. Its answer to `get_fence` orders all memory, so that may stay.
fn refuse_checked_casts(module: &Module) -> Result<()> {
    let is_checked_cast = |op| op == Op::Spirv(Opcode::GenericCastToPtrExplicit);
    for (id, body) in module.bodies() {
        if let Some(cast) = body.insts().find(|&inst| is_checked_cast(body[inst].op)) {
            let error = Error::unsupported(
                "the device cannot tell which memory this generic pointer points into",
            )
            .with_note(
                "tagged pointers can, but only in a whole program without pipes or device-side enqueue",
            )
            .with_hint("link the modules first, or use a plain cast where the address space is certain");
            return Err(module.blame(id, error.at(body[cast].pos)));
        }
    }
    Ok(())
}

/// Answers the queries about pointers that this body itself casts from one space.
fn fold_queries(module: &Module, body: &mut Body) -> Result<()> {
    if !body.may_have(Kinds::SPIRV, is_query) {
        return Ok(());
    }
    let queries: Vec<Inst> = body.insts().filter(|&inst| is_query(body[inst].op)).collect();
    let pointer_of = |&query: &Inst| body.operands(query)[0];
    let derivations = PointerTracer::new(module, body).derivations(queries.iter().map(pointer_of));
    let mut known: IdMap<Inst, AddressSpace> = IdMap::default();
    for space in [AddressSpace::GLOBAL, AddressSpace::LOCAL, AddressSpace::PRIVATE] {
        let is_elsewhere = |origin: Value| module.types.space(body.type_of(module, origin)) != Some(space);
        let maybe_elsewhere = derivations.derived_from(is_elsewhere);
        for &query in queries.iter().filter(|query| !maybe_elsewhere.contains(&pointer_of(query))) {
            known.insert(query, space);
        }
    }
    body.rewrite(module, |b, inst| {
        let Some(space) = known.get(inst) else { return Ok(Edit::Keep) };
        Ok(Edit::Replace(match module.types.space(b.body[inst].ty) {
            None => b.i32(fence_of(space)),
            Some(asked) if asked == space => b.move_to_space(b.body.operands(inst)[0], space),
            Some(_) => b.null(b.body[inst].ty),
        }))
    })
}
