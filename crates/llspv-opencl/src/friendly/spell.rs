//! From an instruction to a `__spirv_*` call, with the name that Khronos's translator gives it.

use std::fmt::Write;
use std::string::String;

use llspv_grammar::Opcode::{self, *};
use llspv_grammar::{BuiltIn, Class, ImageOperands, OpenClStd};
use llspv_ir::{AddressSpace, Op, Type, Value};

use crate::builtins::work_items::Answer;
use crate::builtins::{Modifiers, ranges};
use crate::calls::{Arg, Args, Operation, Style};
use crate::handle_names::mangled_opaque;
use crate::mangle::Param;
use crate::values::BuilderExt;

pub(crate) fn spell(operation: &mut Operation) -> Option<Value> {
    match operation.op {
        Op::BuiltIn(variable) => built_in(operation, variable),
        Op::OpenCl(instruction) => library_call(operation, instruction),
        Op::Spirv(opcode) => instruction(operation, opcode),
        _ => None,
    }
}

fn built_in(operation: &mut Operation, variable: BuiltIn) -> Option<Value> {
    let is_mask = matches!(Answer::of(variable), Some(Answer::Ballot));
    let name = format!("__spirv_BuiltIn{variable}{}", if is_mask { "KHR" } else { "" });
    if operation.has_global_variables() {
        return Some(operation.load_variable(&name));
    }
    let standard = Answer::of(variable).and_then(|answer| answer.spell(operation, &name));
    standard.or_else(|| {
        operation.call(
            &name,
            operation.ty,
            &operation.operands.iter().map(|&index| index.into()).collect::<Args>(),
        )
    })
}

/// `_Ruint4`: a result that the arguments do not imply.
fn result_suffix(operation: &Operation, is_unsigned: bool) -> String {
    let module = operation.b.module;
    match mangled_opaque(module, operation.ty) {
        Some((name, AddressSpace::PRIVATE)) => format!("_RP{}{name}", name.len()),
        Some((name, space)) => format!("_RPU3AS{}{}{name}", space.0, name.len()),
        None => format!("_R{}", Param::of(module, operation.ty, !is_unsigned)),
    }
}

fn library_call(operation: &mut Operation, instruction: OpenClStd) -> Option<Value> {
    let name = instruction.name();
    let is_load = name.starts_with("vload");
    let style = |index| match (instruction, index) {
        _ if name.starts_with("u_") => Style::UNSIGNED,
        (OpenClStd::SUpsample | OpenClStd::Shuffle | OpenClStd::Prefetch, 1) => Style::UNSIGNED,
        (OpenClStd::Nan, 0) | (OpenClStd::Shuffle2, 2) => Style::UNSIGNED,
        (OpenClStd::Prefetch, 0) => Style::CONST,
        (_, 0) if is_load => Style::UNSIGNED,
        (_, 1) if is_load => Style::CONST,
        (_, 1) => Style::unsigned_if(name.starts_with("vstore")),
        _ => Style::empty(),
    };
    let mut args: Args =
        operation.operands.iter().enumerate().map(|(index, &value)| Arg(value, style(index))).collect();
    if let (OpenClStd::Printf, [Arg(format, _), ..]) = (instruction, &mut args[..]) {
        *format = operation.b.is_pointer(*format).then(|| operation.b.point_to(*format, Type::I8))?;
    }
    let suffix = if is_load { result_suffix(operation, false) } else { String::new() };
    operation.call(format_args!("__spirv_ocl_{name}{suffix}"), operation.ty, &args)
}

/// Drivers know some instructions by the names that they had in their extensions.
fn driver_name(opcode: Opcode) -> String {
    let name = opcode.short_name();
    match opcode {
        SDot | UDot | SUDot | SDotAccSat | UDotAccSat | SUDotAccSat => format!("{name}KHR"),
        ControlBarrierArriveEXT | ControlBarrierWaitEXT => name.replace("EXT", "INTEL"),
        CooperativeMatrixGetElementCoordINTEL => name.replace("Cooperative", "Joint"),
        AtomicCompareExchangeWeak => name.replace("Weak", ""),
        _ => name.replace("ALTERA", "INTEL"),
    }
}

fn has_unsigned_texel(operation: &Operation, mask_at: usize) -> bool {
    let mask = operation.operands.get(mask_at).and_then(|&mask| operation.b.as_int(mask));
    mask.is_some_and(|mask| mask & u64::from(ImageOperands::ZERO_EXTEND.bits()) != 0)
}

fn suffixes(operation: &Operation, opcode: Opcode) -> String {
    match opcode {
        ConvertFToU | UConvert | SatConvertSToU | UDot | UDotAccSat | ReadClockKHR => {
            result_suffix(operation, true)
        }
        ImageRead | ImageSampleExplicitLod => result_suffix(operation, has_unsigned_texel(operation, 2)),
        ConvertFToS
        | ConvertSToF
        | ConvertUToF
        | SConvert
        | FConvert
        | SatConvertUToS
        | SDot
        | SUDot
        | SDotAccSat
        | SUDotAccSat
        | ImageQuerySize
        | ImageQuerySizeLod
        | SubgroupBlockReadINTEL
        | SubgroupImageBlockReadINTEL
        | SubgroupImageMediaBlockReadINTEL
        | CooperativeMatrixLoadKHR
        | CooperativeMatrixLoadCheckedINTEL
        | CooperativeMatrixConstructCheckedINTEL
        | ConstantComposite
        | ConvertHandleToImageINTEL
        | ConvertHandleToSampledImageINTEL => result_suffix(operation, false),
        GenericCastToPtrExplicit => match operation.b.module.types.space(operation.ty) {
            Some(AddressSpace::GLOBAL) => "_ToGlobal".into(),
            Some(AddressSpace::LOCAL) => "_ToLocal".into(),
            _ => "_ToPrivate".into(),
        },
        _ => String::new(),
    }
}

fn is_unsigned(operation: &Operation, opcode: Opcode, operand: usize) -> bool {
    match opcode {
        ImageWrite => operand == 2 && has_unsigned_texel(operation, 3),
        UConvert | ConvertUToF | SatConvertUToS | BitFieldUExtract | UDot | UDotAccSat => true,

        SUDot | SUDotAccSat | EnqueueMarker | SubgroupShuffleINTEL | SubgroupShuffleXorINTEL => operand == 1,
        AtomicUMin | AtomicUMax => matches!(operand, 0 | 3),
        BitFieldInsert | GroupNonUniformUMin | GroupNonUniformUMax => operand >= 2,
        BitFieldSExtract | GroupNonUniformInverseBallot | GroupNonUniformBallotBitExtract => operand >= 1,
        GroupNonUniformBallotFindLSB | GroupNonUniformBallotFindMSB => operand == 1,
        GroupUMin
        | GroupUMax
        | GroupNonUniformBroadcast
        | GroupNonUniformBallotBitCount
        | GroupNonUniformShuffle
        | GroupNonUniformShuffleXor
        | GroupNonUniformShuffleUp
        | GroupNonUniformShuffleDown
        | SubgroupShuffleDownINTEL
        | SubgroupShuffleUpINTEL
        | SubgroupImageBlockWriteINTEL => operand == 2,
        SubgroupBlockReadINTEL | SubgroupBlockWriteINTEL => true,
        // A cluster's size.
        _ => operand == 3 && (opcode.class() == Class::NonUniform || opcode == GroupNonUniformRotateKHR),
    }
}

fn instruction(operation: &mut Operation, opcode: Opcode) -> Option<Value> {
    if let (BuildNDRange, &[global, local, offset]) = (opcode, operation.operands) {
        let name = |dimensions| format!("__spirv_BuildNDRange_{dimensions}D");
        return ranges::spell_with(operation, [global, local, offset], Style::empty(), name);
    }
    let mut name = format!("__spirv_{}{}", driver_name(opcode), suffixes(operation, opcode));
    if opcode.class() == Class::Conversion {
        write!(name, "{}", Modifiers::of(operation.b.body, operation.inst)).ok()?;
    }
    // C++ has no vector of booleans, so those travel as bytes.
    let (types, has_signs) = (&operation.b.module.types, !operation.is_opencl());
    let carrier = |ty| {
        if types.lanes(ty).is_some() && types.scalar(ty) == Type::BOOL {
            types.shaped_like(ty, Type::I8)
        } else {
            ty
        }
    };
    let args: Args = (operation.operands.iter().enumerate())
        .map(|(index, &operand)| {
            let operand = operation.b.widen_bool(operand, carrier(operation.b.type_of(operand)));
            let is_const = opcode == SubgroupBlockReadINTEL;
            Arg(
                operand,
                Style::unsigned_if(has_signs && is_unsigned(operation, opcode, index))
                    | if is_const { Style::CONST } else { Style::empty() },
            )
        })
        .collect();
    let ty = operation.ty;
    let result = operation.call(name, carrier(ty), &args)?;
    Some(if carrier(ty) == ty { result } else { operation.b.to_bool(result) })
}
