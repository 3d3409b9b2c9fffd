//! Checks what every later stage assumes, so that none of them need fear its input.
//!
//! - Types are within the [`limits`], none holds itself, and only types with values are members.
//! - Constants are within the limit on nesting, and their parts have the types that they should.
//! - An initialiser has its global's type, and a body its function's parameters.
//! - Each block is phis, other instructions and one terminator; nothing branches to the entry.
//! - A phi has a value for each predecessor and for no other block, and is not in the entry.
//! - Each value is defined in the body, before its uses on every path to them.
//! - Each instruction has the operands and result that its [`Op`](crate::Op) describes, pointees aside.
//!   The operands of a SPIR-V instruction are only known to be values.

mod flow;
mod intrinsics;
mod operations;

use flow::BodyVerifier;
use operations::Operation;

use crate::{
    Body, ConstKind, Constant, Error, FuncId, Inst, Kinds, Module, Op, Result, TiVec, Type, TypeKind, Value,
    limits, parallel,
};

pub fn verify(module: &mut Module) -> Result<()> {
    module.settle();
    let module = &*module;
    verify_tables(module)?;
    let verify = |verifier: &mut _, (id, body)| {
        verify_body(verifier, module, id, body).map_err(|error| module.blame(id, error))
    };
    parallel::map(module.bodies().collect(), BodyVerifier::default, verify).map(drop)
}

/// As [`verify`], for a module that passes have changed. They leave stale constants and types in the tables, so only
/// bodies are checked.
pub fn verify_between_passes(module: &mut Module) -> Result<()> {
    module.settle();
    let module = &*module;
    let verify = |(): &mut (), (id, body)| {
        verify_body_between_passes(module, id, body).map_err(|error| module.blame(id, error))
    };
    parallel::map(module.bodies().collect(), || (), verify).map(drop)
}

/// A signature changes before the returns in its body do, so they need only agree with each other.
pub fn verify_body_between_passes(module: &Module, id: FuncId, body: &Body) -> Result<()> {
    let returned =
        body.insts().filter(|&inst| body[inst].op == Op::Return).find_map(|inst| body.operands(inst).first());
    let returns = returned.map_or(module.signature(id).result, |&value| body.type_of(module, value));
    verify_parameters(module, id, body)?;
    let mut is_listed: TiVec<Inst, bool> = vec![false; body.inst_count()].into();
    body.call_like().iter().for_each(|&inst| is_listed[inst] = true);
    let is_known = |inst: Inst| {
        body.may_have_kind(body[inst].op.kind()) && (is_listed[inst] || !body[inst].op.is(Kinds::CALL_LIKE))
    };
    if let Some(inst) = body.insts().find(|&inst| !is_known(inst)) {
        return Err(Error::bug("an operation was changed without `set_op`").at(body[inst].pos));
    }
    BodyVerifier::default().verify(module, returns, body)
}

/// Checks everything outside the bodies.
fn verify_tables(module: &Module) -> Result<()> {
    let mut depths = vec![None; module.types.count()].into();
    let at = |ty| move |error: Error| error.at(module.origins.of_type(ty));
    for ty in module.types.ids() {
        type_depth(module, ty, limits::NESTING, &mut depths).map_err(at(ty))?;
    }
    module.types.ids().try_for_each(|ty| verify_type(module, ty).map_err(at(ty)))?;
    verify_constants(module)?;
    for (id, global) in module.live_globals() {
        let is_alias = global.kind == crate::GlobalKind::Alias;
        let fits = match global.initializer.map(|value| module.constant(value).ty) {
            Some(ty) if is_alias => module.types.is_pointer(ty),
            Some(ty) => module.types.agree(ty, global.ty()) && module.has_size(ty),
            None => !is_alias && global.ty().is_storable(),
        };
        if !fits {
            let (name, ty) = (module.global_name(id), module.show(global.ty()));
            return Err(
                Error::invalid(format_args!("`@{name}` has no valid value of type `{ty}`")).at(global.pos)
            );
        }
    }
    Ok(())
}

/// Checks one body of a module whose tables are sound.
fn verify_body(verifier: &mut BodyVerifier, module: &Module, id: FuncId, body: &Body) -> Result<()> {
    verify_parameters(module, id, body)?;
    verifier.verify(module, module.signature(id).result, body)
}

fn verify_parameters(module: &Module, id: FuncId, body: &Body) -> Result<()> {
    let signature = module.signature(id);
    let mut params = body.params().zip(&signature.params);
    if body.params().len() != signature.params.len()
        || !params.all(|(param, &ty)| module.types.agree(body[param].ty, ty))
    {
        return Err(Error::invalid("the function's parameters are not those of its type"));
    }
    Ok(())
}

/// Checks the operands and results of some instructions, in a function that returns `returns`.
pub fn verify_operations(
    module: &Module,
    returns: Type,
    body: &Body,
    insts: impl Iterator<Item = Inst>,
) -> Result<()> {
    let mut types = Vec::new();
    for inst in insts {
        let (instruction, operands) = (&body[inst], body.operands(inst));
        types.clear();
        types.extend(operands.iter().map(|&operand| body.type_of(module, operand)));
        Operation { module, op: instruction.op, result: instruction.ty, operands, types: &types }
            .verify(returns)
            .map_err(|error| error.at(instruction.pos))?;
    }
    Ok(())
}

/// How deep a type nests. The count stops at a pointer to an identified struct, where types may form a ring.
fn type_depth(
    module: &Module,
    ty: Type,
    allowed: usize,
    known: &mut TiVec<Type, Option<usize>>,
) -> Result<usize> {
    let too_deep = || {
        Error::limit(format_args!("the nesting of the type `{}`", module.show(ty)), limits::NESTING)
            .with_hint("a type that holds itself nests without end")
    };
    if let Some(depth) = known[ty] {
        return if depth <= allowed { Ok(depth) } else { Err(too_deep()) };
    }
    let allowed = allowed.checked_sub(1).ok_or_else(too_deep)?;
    let mut deepest = 0;
    if module.types.pointee(ty).and_then(|pointee| module.types.as_struct(pointee)?.name).is_none() {
        for part in module.types.parts(ty) {
            deepest = deepest.max(type_depth(module, part, allowed, known)?);
        }
    }
    known[ty] = Some(deepest + 1);
    Ok(deepest + 1)
}

fn verify_type(module: &Module, ty: Type) -> Result<()> {
    let over =
        |what, limit: u64| Err(Error::limit(format_args!("the {what} of `{}`", module.show(ty)), limit));
    let types = &module.types;
    let is_sound = match &types[ty] {
        TypeKind::Int(bits) if *bits > limits::INTEGER_WIDTH => {
            return over("width", limits::INTEGER_WIDTH.into());
        }
        TypeKind::Vector { len, .. } if *len > limits::VECTOR_LENGTH => {
            return over("length", limits::VECTOR_LENGTH.into());
        }
        TypeKind::Vector { .. } if module.bits_of(ty) > limits::VECTOR_BITS => {
            return over("number of bits", limits::VECTOR_BITS);
        }
        TypeKind::Array { .. } | TypeKind::Struct(_) if module.size_of(ty) > limits::OBJECT_BYTES => {
            return over("size", limits::OBJECT_BYTES);
        }
        TypeKind::Int(bits) => *bits > 0,
        TypeKind::Vector { element, len } => {
            *len > 0
                && matches!(types[*element], TypeKind::Int(_) | TypeKind::Float(_) | TypeKind::Pointer { .. })
        }
        TypeKind::Array { .. } | TypeKind::Struct(_) => types.parts(ty).all(|part| part.is_storable()),
        TypeKind::Function(signature) => {
            types.parts(ty).all(|part| !matches!(types[part], TypeKind::Function(_) | TypeKind::Label))
                && !signature.params.contains(&Type::VOID)
        }
        _ => true,
    };
    if is_sound {
        Ok(())
    } else {
        Err(Error::invalid(format_args!("`{}` is not a valid type", module.show(ty))))
    }
}

fn verify_constants(module: &Module) -> Result<()> {
    let mut depths: TiVec<_, usize> = TiVec::with_capacity(module.constant_count());
    for constant in module.constants.table.ids() {
        // A constant's parts come before it.
        let depth = 1 + module.constant_parts(constant).iter().map(|&part| depths[part]).max().unwrap_or(0);
        let at = |error: Error| error.at(module.origins.of_constant(constant));
        if depth > limits::NESTING {
            return Err(at(Error::limit("the nesting of a constant", limits::NESTING)));
        }
        depths.push(depth);
        verify_constant(module, module.constant(constant)).map_err(at)?;
    }
    Ok(())
}

fn verify_constant(module: &Module, &Constant { ty, ref kind }: &Constant) -> Result<()> {
    let types = &module.types;
    let fits = match kind {
        ConstKind::Int(_) => matches!(types[ty], TypeKind::Int(..=64)),
        ConstKind::Float(_) => matches!(types[ty], TypeKind::Float(kind) if kind.bits() <= 64),
        ConstKind::Wide(words) => {
            matches!(types[ty], TypeKind::Int(_) | TypeKind::Float(_))
                && module.bits_of(ty).div_ceil(64) == words.len() as u64
        }
        ConstKind::Null | ConstKind::Undef | ConstKind::Poison => {
            ty.is_storable() || matches!(types[ty], TypeKind::Token | TypeKind::Metadata)
        }
        ConstKind::Aggregate(parts) => {
            let member_fits = |(index, &part)| {
                types.member(ty, index).is_some_and(|member| types.agree(member, module.constant(part).ty))
            };
            types.member_count(ty) == Some(parts.len() as u64) && (0..).zip(parts).all(member_fits)
        }
        ConstKind::Expr(expr) => {
            let operands: Vec<Value> = expr.operands.iter().map(|&part| part.into()).collect();
            let types: Vec<Type> = expr.operands.iter().map(|&part| module.constant(part).ty).collect();
            Operation { module, op: expr.op, result: ty, operands: &operands, types: &types }
                .verify(Type::VOID)?;
            ty.is_storable()
        }
        ConstKind::Global(_) | ConstKind::Function(_) | ConstKind::Metadata(_) | ConstKind::InlineAsm(_) => {
            true
        }
    };
    if fits {
        Ok(())
    } else {
        Err(Error::invalid(format_args!("a constant does not fit its type `{}`", module.show(ty))))
    }
}
