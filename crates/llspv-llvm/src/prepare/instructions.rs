//! Rewrites the instructions that the IR allows and LLVM does not.

use llspv_ir::cfg::Predecessors;
use llspv_ir::{
    Align, BinaryOp, Body, Builder, CallingConvention, CastOp, ConstKind, Edit, Error, Flags, Inst,
    Instruction, Kinds, Module, Op, Operands, Remedy, Result, RmwOp, Signature, TiVec, Type, Value,
    ValueFlags,
};
use smallvec::SmallVec;

use super::DebugFunctions;
use super::expressions::is_no_op_cast;
use crate::Release;
use crate::intrinsics::Speller;

/// The operations that the release has as calls.
pub(super) fn become_calls(release: Release) -> Kinds {
    if release.has_debug_records() { Kinds::INTRINSIC } else { Kinds::INTRINSIC | Kinds::DEBUG }
}

/// Turns the operations that LLVM has as calls into calls.
pub(super) fn call_intrinsics(
    module: &Module,
    body: &mut Body,
    release: Release,
    speller: &mut Speller,
    debug_functions: &mut DebugFunctions,
) -> Result<()> {
    body.rewrite_where(
        module,
        become_calls(release),
        |_, _| true,
        |builder, inst| {
            let op = builder.body[inst].op;
            if op.is_debug() {
                let name = if op == Op::DebugValue { "llvm.dbg.value" } else { "llvm.dbg.declare" };
                debug_functions[usize::from(op == Op::DebugValue)]
                    .get_or_insert_with(|| speller.declare(module, name, Type::VOID, &[Type::METADATA; 3]));
            }
            speller.spell(builder, inst).map(|()| Edit::Keep)
        },
    )
}

pub(super) fn adapt(module: &Module, body: &mut Body, release: Release) -> Result<()> {
    let kinds = Kinds::MEMORY | Kinds::ALLOCA | Kinds::CAST | Kinds::CALL_LIKE | Kinds::DEBUG;
    let is_wanted = |body: &Body, inst: Inst| match body[inst].op {
        Op::Load(access) | Op::Store(access) => access.is_atomic(),
        Op::Gep { .. } => false,
        _ => needs_change(module, body, inst),
    };
    body.rewrite_where(module, kinds, is_wanted, |builder, inst| change(builder, inst, release))?;
    repeat_phi_entries(module, body)
}

/// Whether [`change`] must see an instruction that is no load or store.
#[inline(never)]
fn needs_change(module: &Module, body: &Body, inst: Inst) -> bool {
    let &Instruction { op, ty, .. } = &body[inst];
    match op {
        Op::Cast(CastOp::Bitcast) => {
            let from = body.type_of(module, body.operands(inst)[0]);
            is_no_op_cast(module, op, from, ty) || is_handle_cast(from, ty)
        }
        Op::Call { convention: CallingConvention::Kernel, .. } => true,
        Op::Call { .. } => {
            assembly(module, body.operands(inst)[0]).is_some()
                || is_mistyped_call(module, body, inst)
                || (module.typed_pointers && mistyped_argument(module, body, inst).is_some())
        }
        Op::Alloca { .. } => {
            module.typed_pointers && module.types.space(ty) != Some(module.layout.alloca_space)
        }
        Op::AtomicRmw(..) => true,
        Op::Spirv(_) | Op::OpenCl(_) | Op::BuiltIn(_) => true,
        Op::DebugDeclare | Op::DebugValue => body[inst].location.is_none(),
        _ => false,
    }
}

/// Whether pointers are typed, and the callee's does not point to the call's signature.
fn is_mistyped_call(module: &Module, body: &Body, call: Inst) -> bool {
    let callee = || body.type_of(module, body.operands(call)[0]);
    module.typed_pointers && module.types.pointee(callee()) != Some(call_signature(module, body, call))
}

fn is_handle_cast(from: Type, to: Type) -> bool {
    from != to && (from.is_handle() || to.is_handle())
}

fn assembly(module: &Module, callee: Value) -> Option<&ConstKind> {
    Some(&module.constant(callee.as_const()?).kind).filter(|kind| matches!(kind, ConstKind::InlineAsm(_)))
}

fn change(builder: &mut Builder, inst: Inst, release: Release) -> Result<Edit> {
    let module = builder.module;
    let Instruction { op, ty, location, .. } = builder.body[inst];
    match op {
        Op::Cast(CastOp::Bitcast) => {
            let value = builder.body.operands(inst)[0];
            let from = builder.type_of(value);
            if is_no_op_cast(module, op, from, ty) {
                // With its operand's type, the replacement needs no cast.
                builder.body[inst].ty = from;
                return Ok(Edit::Replace(value));
            }
            if is_handle_cast(from, ty) {
                // LLVM has no such cast, but lets memory hold a handle.
                let larger = if module.size_of(from) > module.size_of(ty) { from } else { ty };
                let slot = builder.local(larger, Align::EIGHT);
                builder.store(slot, value, Align::EIGHT);
                return Ok(Edit::Replace(builder.load(ty, slot, Align::EIGHT)));
            }
        }
        Op::Load(access) | Op::Store(access) if access.is_atomic() && access.align.is_none() => {
            let accessed = builder.body.operands(inst).get(1).map_or(ty, |&value| builder.type_of(value));
            if let Op::Load(access) | Op::Store(access) = &mut builder.body[inst].op {
                access.align = Align::new(module.store_size_of(accessed).next_power_of_two());
            }
        }
        Op::AtomicRmw(op, _) => {
            release.require(rmw_since(op), format_args!("`atomicrmw {}`", op.keyword()))?
        }
        Op::Call { convention: CallingConvention::Kernel, .. } if release.0 >= 21 => {
            let error =
                Error::unsupported(format_args!("LLVM {} does not allow a call of a kernel", release.0));
            return Err(error.with_remedy(Remedy::LlvmAtMost(20)));
        }
        // In bitcode, assembly states its own signature.
        Op::Call { .. } if let Some(kind) = assembly(module, builder.body.operands(inst)[0]) => {
            let pointer =
                module.types.pointer_to(call_signature(module, builder.body, inst), Default::default());
            builder.body.operands_mut(inst)[0] = module.intern_constant(pointer, kind.clone()).into();
        }
        Op::Call { .. } if module.typed_pointers => retype_call(builder, inst),
        Op::Alloca { .. } if module.types.space(ty) != Some(module.layout.alloca_space) => {
            release.require(15, "an `alloca` outside the data layout's address space for it")?;
        }
        Op::DebugDeclare | Op::DebugValue if location.is_none() => {
            return Err(Error::invalid("a debug instruction has no location"));
        }
        Op::Spirv(_) | Op::OpenCl(_) | Op::BuiltIn(_) => {
            return Err(Error::unsupported(format_args!("`{op:?}` has no form in LLVM IR")));
        }
        _ => {}
    }
    Ok(Edit::Keep)
}

/// An argument that does not point to the type that its `byval` or the like names: its index, and that type.
fn mistyped_argument(module: &Module, body: &Body, call: Inst) -> Option<(usize, Type)> {
    let Op::Call { attributes, .. } = body[call].op else { return None };
    let mut arguments =
        module.attributes(attributes).params.iter().zip(&body.operands(call)[1..]).enumerate();
    arguments.find_map(|(index, (param, &argument))| {
        let named = param.pointee.filter(|_| param.flags.intersects(ValueFlags::TYPED))?;
        (module.types.pointee(body.type_of(module, argument))? != named).then_some((index, named))
    })
}

/// Casts the arguments to what their attributes name, and the callee to the signature that results.
fn retype_call(builder: &mut Builder, call: Inst) {
    let module = builder.module;
    let mut signature = call_signature(module, builder.body, call);
    while let Some((index, named)) = mistyped_argument(module, builder.body, call) {
        let argument = builder.point_to(builder.body.operands(call)[index + 1], named);
        builder.body.operands_mut(call)[index + 1] = argument;
        if let Some(old) = module.types.as_signature(signature).filter(|old| index < old.params.len()) {
            let mut params = old.params.to_vec();
            params[index] = builder.type_of(argument);
            signature = module.types.function(old.result, &params, old.variadic);
        }
    }
    builder.body.operands_mut(call)[0] = builder.point_to(builder.body.operands(call)[0], signature);
}

fn rmw_since(op: RmwOp) -> u32 {
    match op {
        RmwOp::FMax | RmwOp::FMin => 15,
        RmwOp::UIncWrap | RmwOp::UDecWrap => 16,
        RmwOp::USubCond | RmwOp::USubSat => 20,
        RmwOp::FMaximum | RmwOp::FMinimum => 21,
        RmwOp::FMaximumNum | RmwOp::FMinimumNum => 23,
        _ => 14,
    }
}

/// LLVM wants an entry for each edge, where the IR needs only one for each predecessor.
fn repeat_phi_entries(module: &Module, body: &mut Body) -> Result<()> {
    let may_repeat_edge = |&block: &_| {
        body.terminator(block).is_some_and(|last| match (body[last].op, body.operands(last)) {
            (Op::Branch, [_, if_true, if_false]) => if_true == if_false,
            (op, _) => op == Op::Switch,
        })
    };
    if !body.layout.iter().any(may_repeat_edge) {
        return Ok(());
    }
    let predecessors = Predecessors::new(body);
    let mut incoming: TiVec<_, Option<Value>> = body.blocks.iter().map(|_| None).collect();
    for block in body.layout.clone() {
        let edges = predecessors.of(block);
        let phis: Vec<Inst> =
            body.phis(block).filter(|&phi| body.operands(phi).len() != 2 * edges.len()).collect();
        for phi in phis {
            module.afford_expansion(edges.len())?;
            body.incoming(phi).for_each(|(value, from)| incoming[from] = Some(value));
            let entries = edges.iter().filter_map(|&from| Some([incoming[from]?, Value::from(from)]));
            body.set_operands(phi, &entries.flatten().collect::<Operands>());
        }
    }
    Ok(())
}

/// The function type that a call states.
pub(crate) fn call_signature(module: &Module, body: &Body, call: Inst) -> Type {
    fitting_signature(module, body, &body[call]).unwrap_or_else(|| {
        let arguments = &body.operands(call)[1..];
        let params: SmallVec<[_; 8]> = arguments.iter().map(|&it| body.type_of(module, it)).collect();
        module.types.function(body[call].ty, &params, false)
    })
}

/// The function type that a call's callee points to, if the call fits it.
#[inline(always)]
pub(super) fn fitting_signature(module: &Module, body: &Body, call: &Instruction) -> Option<Type> {
    let (types, (&callee, arguments)) = (&module.types, body.operands_of(call).split_first()?);
    let own = types.pointee(body.type_of(module, callee))?;
    let Signature { result, params, variadic } = types.as_signature(own)?;
    let fits = (params.len() == arguments.len() || *variadic && params.len() < arguments.len())
        && types.agree(*result, call.ty)
        && params.iter().zip(arguments).all(|(&param, &it)| types.agree(param, body.type_of(module, it)));
    fits.then_some(own)
}

/// Those of `flags` that the release allows on the operation.
#[inline]
pub(crate) fn written_flags(release: Release, op: Op, ty: Type, flags: Flags) -> Flags {
    if flags.is_empty() { flags } else { flags & allowed_flags(release, op, ty) }
}

fn allowed_flags(release: Release, op: Op, ty: Type) -> Flags {
    use BinaryOp::*;
    match op {
        Op::Binary(Add | Sub | Mul | Shl) => Flags::NO_SIGNED_WRAP | Flags::NO_UNSIGNED_WRAP,
        Op::Binary(UDiv | SDiv | LShr | AShr) => Flags::EXACT,
        Op::Binary(FAdd | FSub | FMul | FDiv | FRem) | Op::FNeg | Op::FCmp(_) => Flags::FAST,
        Op::Cast(CastOp::FpTrunc | CastOp::FpExt) if release.0 >= 20 => Flags::FAST,
        Op::Call { .. } | Op::Phi | Op::Select if ty.has_floats() => Flags::FAST,
        Op::Gep { .. } => Flags::IN_BOUNDS,
        Op::Load(_) | Op::Store(_) | Op::AtomicRmw(..) => Flags::VOLATILE,
        Op::CmpXchg { .. } => Flags::VOLATILE | Flags::WEAK,
        _ => Flags::empty(),
    }
}
