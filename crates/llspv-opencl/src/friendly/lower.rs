//! From a `__spirv_*` call to its instruction.

use std::string::String;

use llspv_grammar::Opcode::{self, *};
use llspv_grammar::{Class, FpRoundingMode, OpenClStd};
use llspv_ir::{
    Builder, CastOp, Const, Error, Flags, FloatPredicate, Inst, Op, Operands, Result, Type, Value, limits,
};

use super::types::check_types;
use super::{Name, gives_booleans, takes_booleans};
use crate::builtins::images::{push_image_operands, split_mask};
use crate::builtins::shape::Shape;
use crate::builtins::table::Builtin;
use crate::builtins::work_items::Answer;
use crate::builtins::{Modifiers, memory, ranges};
use crate::calls::Call;
use crate::handles::Handle;
use crate::mangle::Param;
use crate::values::{BuilderExt, TypesExt};

impl Name<'_> {
    pub fn lower(self, call: &mut Call) -> Option<Value> {
        match self {
            Self::Variable(variable) => match Answer::of(variable) {
                Some(answer) => answer.lower_as(call, Op::BuiltIn(variable)),
                None if call.args.is_empty() && call.ty != Type::VOID => {
                    call.emit(Op::BuiltIn(variable), call.ty, &[])
                }
                None => None,
            },
            Self::OpenCl(instruction) => library_call(call, instruction),
            Self::Spirv(opcode, _)
                if opcode.class() == Class::ConstantCreation || opcode == ConstantPipeStorage =>
            {
                constant(call, opcode)
            }
            Self::Spirv(opcode, suffixes) => instruction(call, opcode, suffixes),
        }
    }

    /// Refuses a call that has plain pointers for cooperative matrices. Unlike a handle's, their types cannot be
    /// recovered: no name says what a product gives.
    pub fn check_matrices(self, b: &Builder, call: Inst) -> Result<()> {
        let Self::Spirv(opcode, _) = self else { return Ok(()) };
        let mut types = b.body.operands(call).iter().map(|&value| b.type_of(value)).chain([b.body[call].ty]);
        if !opcode.short_name().starts_with("CooperativeMatrix")
            || opcode == CooperativeMatrixPrefetchINTEL
            || types.any(Type::is_handle)
        {
            return Ok(());
        }
        Err(Error::unsupported(format_args!(
            "{opcode} needs the type of its matrix, which `ptr` does not say"
        ))
        .with_hint("use IR from LLVM 17 or later, or with typed pointers"))
    }
}

/// An instruction of OpenCL.std has the types of the OpenCL C function that it comes from.
fn library_call(call: &mut Call, instruction: OpenClStd) -> Option<Value> {
    let (op, types) = (Op::OpenCl(instruction), &call.b.module.types);
    let builtin = Builtin::with_operation(op).next()?;
    let (data, address_end) = match builtin.shape {
        Shape::Plain(form) => return form.lower_as(call, &builtin.row, op),
        Shape::VectorLoad { .. } => (call.ty, 2),
        Shape::VectorStore { .. } => (call.b.type_of(*call.args.first()?), 3),
        _ => return memory::lower_printf(call),
    };
    let (args, literals) = call.args.split_at_checked(address_end)?;
    let rounding = match literals {
        &[mode] if address_end == 3 => Some(FpRoundingMode::from_word(call.b.module.as_word(mode)?)?),
        _ => None,
    };
    let lanes = types.lanes(data).map_or(String::new(), |lanes| lanes.to_string());
    call.args = args;
    builtin.lower(call, &format!("{lanes}{}", Modifiers { saturates: false, rounding }))
}

fn constant(call: &mut Call, opcode: Opcode) -> Option<Value> {
    let (module, ty) = (call.b.module, call.ty);
    let types = &module.types;
    if opcode == ConstantComposite && ty.is_handle() {
        return instruction(call, CompositeConstruct, "");
    }
    let parts: Vec<Const> = call.args.iter().map(|argument| argument.as_const()).collect::<Option<_>>()?;
    let part_type = |part: Const| module.constant(part).ty;
    let made = match (opcode, &parts[..]) {
        (SpecConstant, &[id, default]) if types.member_count(ty).is_none() => {
            // C++ may pass a boolean's default as a byte.
            let default = if ty == Type::BOOL { module.bool(module.as_int(default)? != 0) } else { default };
            if part_type(default) != ty {
                return None;
            }
            let id = module.i32(u32::try_from(module.as_int(id)?).ok()?);
            module.expr(Op::Spirv(opcode), Flags::empty(), ty, &[id, default])
        }
        (SpecConstantComposite | ConstantComposite, _) => {
            let fits = types.member_count(ty) == Some(parts.len() as u64)
                && (0..).zip(&parts).all(|(index, &part)| types.member(ty, index) == Some(part_type(part)));
            fits.then(|| module.aggregate(ty, parts))?
        }
        (ConstantSampler | ConstantPipeStorage, [_, _, _]) if ty.is_handle() => {
            module.expr(Op::Spirv(opcode), Flags::empty(), ty, &parts)
        }
        _ => return None,
    };
    Some(made.into())
}

fn instruction(call: &mut Call, opcode: Opcode, suffixes: &str) -> Option<Value> {
    let (types, wanted) = (&call.b.module.types, call.ty);
    if opcode.has_result() != (wanted != Type::VOID) {
        return None;
    }
    let mut operands = Operands::from_slice(call.args);
    for (index, operand) in operands.iter_mut().enumerate() {
        if takes_booleans(opcode, index) {
            types.int_bits(call.b.type_of(*operand))?;
            *operand = call.b.to_bool(*operand);
        }
    }
    if gives_booleans(opcode) {
        types.int_bits(wanted)?;
        call.ty = types.shaped_like(wanted, Type::BOOL);
    }
    // DPC++ declares it with a `size_t`.
    let is_widened = opcode == CooperativeMatrixLengthKHR && wanted == Type::I64;
    if is_widened {
        call.ty = Type::I32;
    }
    // Its bindless images ask for as many channels as they hold, but sampling always gives four.
    let channels = types.lanes(wanted).unwrap_or(1);
    let is_narrowed = opcode == ImageSampleExplicitLod && types.has_numbers(wanted) && channels < 4;
    if is_narrowed {
        call.ty = types.vector(types.scalar(wanted), 4);
    }
    if !check_types(call.b, opcode, call.ty, &operands) {
        return None;
    }
    let result = match plain_form(call, opcode, &operands) {
        Some(op) => {
            call.emit(op, call.ty, &operands[..if matches!(op, Op::Cast(_)) { 1 } else { operands.len() }])?
        }
        None => spirv_form(call, opcode, suffixes, operands)?,
    };
    if opcode.class() == Class::Conversion {
        let mut modifiers = Modifiers::split(suffixes).1;
        modifiers.saturates &= !matches!(opcode, SatConvertSToU | SatConvertUToS);
        let rounds = matches!(opcode, ConvertFToU | ConvertFToS | ConvertSToF | ConvertUToF | FConvert);
        // The rest are exact, but for those whose rounding is fixed: the emitter refuses another for them.
        let is_exact = !rounds && !matches!(opcode, ConvertFToBF16INTEL | RoundFToTF32INTEL);
        modifiers.rounding.take_if(|_| is_exact);
        modifiers.decorate(call.b.body, result);
    }
    Some(match result {
        _ if gives_booleans(opcode) => call.b.widen_bool(result, wanted),
        _ if is_widened => call.b.zext_or_trunc(result, wanted),
        _ if is_narrowed && channels == 1 => call.b.extract(result, 0),
        _ if is_narrowed => call.b.shuffle(result, result, (0..channels).map(Some)),
        _ => result,
    })
}

/// The LLVM operation, for the instructions whose rules differ between versions or involve pointees.
fn plain_form(call: &Call, opcode: Opcode, operands: &[Value]) -> Option<Op> {
    let (types, type_of) = (&call.b.module.types, |value| call.b.type_of(value));
    match (opcode, operands) {
        (PtrCastToGeneric | GenericCastToPtr, &[pointer, ..]) => {
            let differs = types.space(type_of(pointer))? != types.space(call.ty)?;
            (differs && types.lanes(call.ty).is_none()).then_some(Op::Cast(CastOp::AddrSpaceCast))
        }
        (LessOrGreater, &[left, right])
            if type_of(left) == type_of(right) && types.has_floats(type_of(left)) =>
        {
            (call.ty == call.b.bools_like(left)).then_some(Op::FCmp(FloatPredicate::One))
        }
        (Select, &[condition, left, right]) if [left, right].map(type_of) == [call.ty; 2] => {
            [Type::BOOL, call.b.bools_like(left)].contains(&type_of(condition)).then_some(Op::Select)
        }
        _ => None,
    }
}

fn spirv_form(call: &mut Call, opcode: Opcode, suffixes: &str, mut operands: Operands) -> Option<Value> {
    let module = call.b.module;
    let mut ty = call.ty;
    match (opcode, &operands[..]) {
        (BuildNDRange, &[global, local, offset]) => {
            let dimensions = suffixes.strip_prefix('_').and_then(|rest| rest.strip_suffix('D'));
            return ranges::build(call, dimensions.unwrap_or("1"), [global, local, offset].map(Some));
        }
        (ImageRead | ImageFetch | ImageSampleExplicitLod | ImageWrite, _) => {
            state_texel_sign(call, opcode, suffixes, &mut operands)?
        }
        (AccessChain | InBoundsAccessChain, &[base, ref indices @ ..]) => {
            let whole = held_type(call.b, base).or_else(|| call.pointee(0))?;
            let part = module
                .types
                .as_target(whole)
                .map_or_else(|| module.indexed_type(whole, indices), |matrix| matrix.types.first().copied());
            ty = module.types.pointer_to(part?, module.types.space(ty)?);
            operands[0] = call.b.point_to(base, whole);
        }
        _ => {
            for (index, operand) in operands.iter_mut().enumerate() {
                if let Some(pointee) = pointee(call, opcode, index).filter(|_| call.b.is_pointer(*operand)) {
                    *operand = call.b.point_to(*operand, pointee);
                }
            }
        }
    }
    call.spirv(
        if opcode == AtomicCompareExchangeWeak { AtomicCompareExchange } else { opcode },
        ty,
        &operands,
    )
}

/// What an operand must point to, by the instruction's other types or else by the mangled name.
fn pointee(call: &Call, opcode: Opcode, index: usize) -> Option<Type> {
    let module = call.b.module;
    let type_of = |index: usize| call.args.get(index).map(|&value| call.b.type_of(value));
    match (opcode, index) {
        (AtomicFlagTestAndSet | AtomicFlagClear, 0) => Some(Type::I32),
        (AtomicStore, 0) => type_of(3),
        (Store, 0) => type_of(1),
        (_, 0) if opcode == Load || opcode.class() == Class::Atomic => Some(call.ty),
        (SubgroupBlockReadINTEL, 0) => Some(module.types.scalar(call.ty)),
        (SubgroupBlockWriteINTEL, 0) => Some(module.types.scalar(type_of(1)?)),
        (GenericCastToPtrExplicit, 0) => module.types.pointee(call.ty),
        (GroupAsyncCopy, 2) => call.pointee(1),
        (PtrEqual | PtrNotEqual | PtrDiff | CopyMemory, 1) => call.pointee(0),
        (GroupWaitEvents, 2) => Some(Handle::Event.ty(module)),
        (EnqueueMarker, 2 | 3) => Some(Handle::DeviceEvent.ty(module)),
        (CooperativeMatrixLoadKHR | CooperativeMatrixStoreKHR | CooperativeMatrixPrefetchINTEL, 0)
        | (CooperativeMatrixLoadCheckedINTEL | CooperativeMatrixStoreCheckedINTEL, 0) => {
            call.pointee(0).filter(|&ty| module.types.has_numbers(ty))
        }
        _ => call.pointee(index),
    }
}

/// The type of the variable or member that `pointer` is the address of.
fn held_type(b: &Builder, mut pointer: Value) -> Option<Type> {
    for _ in 0..limits::NESTING {
        let inst = pointer.as_inst()?;
        match (b.body[inst].op, b.body.operands(inst)) {
            (Op::Cast(CastOp::AddrSpaceCast), &[source]) => pointer = source,
            (Op::Gep { source }, [_, indices @ ..]) => {
                return b.module.gep_pointee(source, indices).map(|ty| unwrapped(b, ty));
            }
            (Op::Alloca { ty, .. }, _) => return Some(unwrapped(b, ty)),
            _ => return None,
        }
    }
    None
}

/// C++ keeps a matrix as the one member of a struct.
fn unwrapped(b: &Builder, ty: Type) -> Type {
    let types = &b.module.types;
    types.as_struct(ty).and(types.member(ty, 0)).filter(|&member| member.is_handle()).unwrap_or(ty)
}

fn state_texel_sign(call: &Call, opcode: Opcode, suffixes: &str, operands: &mut Operands) -> Option<()> {
    let (is_unsigned, mask_at) = if opcode == ImageWrite {
        (call.is_unsigned(2), 3)
    } else {
        (suffixes.starts_with("_Ru") || call.result.is_some_and(Param::is_unsigned), 2)
    };
    let texel = if opcode == ImageWrite { call.b.type_of(*call.args.get(2)?) } else { call.ty };
    let is_unsigned = is_unsigned && call.b.module.types.has_ints(texel);
    let (mask, values) = split_mask(call.b, call.args.get(mask_at..)?)?;
    operands.truncate(mask_at);
    push_image_operands(call, operands, mask, is_unsigned, values);
    Some(())
}
