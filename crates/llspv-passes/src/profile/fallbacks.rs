//! Replaces an instruction that the profile lacks with core ones that do the same.
//!
//! ```text
//! %r = OpBitReverse i32 %x                      %r = llvm.bitreverse i32 %x
//! %s = OpAtomicFAddEXT float %p, 1, 0, %y       %s = atomicrmw fadd float %p, %y
//! ```
//!
//! OpenCL's `fma` goes the other way, to `OpFmaKHR`, where the profile has that. An instruction stays if it has no
//! fallback or its operands have the wrong types, and the emitter then names the extension that it needs.

use llspv_grammar::Opcode::{self, *};
use llspv_grammar::{BuiltIn, Extension, OpenClStd, Profile, Scope, Version};
use llspv_ir::BinaryOp::{Add, And, LShr, Mul, Or, Shl, Sub, Xor};
use llspv_ir::{
    Access, Builder, CastOp, Edit, FloatKind, Inst, IntPredicate, Intrinsic, Kinds, Module, Op, Result,
    RmwOp, SyncScope, Type, TypeKind, Types, Value,
};

use super::rewrite_operations;
use crate::legalise::type_facts::is_native_length;
use crate::legalise::types::vectors::{from_lanes, lanes_of};
use crate::{Changed, Invariants, Pass, Session};

pub const PASS: Pass =
    Pass { name: "fallbacks", needs: Invariants::NONE, leaves: Invariants::INSTRUCTIONS_CHOSEN, run };

const FMA: Op = Op::OpenCl(OpenClStd::Fma);

/// Builds other code for an instruction with this result type and these operands, or builds nothing.
type Fallback = fn(&mut Builder, Opcode, Type, &[Value]) -> Option<Value>;

fn run(module: &mut Module, session: &mut Session) -> Result<Changed> {
    let profile = &session.profile;
    let has_fma = profile.supports(FmaKHR);
    let is_wanted = |op| match op {
        Op::Spirv(opcode) => fallback(profile, opcode).is_some(),
        _ => has_fma && op == FMA,
    };
    let kinds = if has_fma { Kinds::SPIRV | Kinds::OPENCL } else { Kinds::SPIRV };
    rewrite_operations(module, kinds, is_wanted, |b, inst| match b.body[inst].op {
        Op::Spirv(opcode) => replace(b, profile, inst, opcode).map_or(Edit::Keep, Edit::Replace),
        _ => {
            b.body.set_op(inst, Op::Spirv(FmaKHR));
            Edit::Keep
        }
    })
}

fn replace(b: &mut Builder, profile: &Profile, inst: Inst, opcode: Opcode) -> Option<Value> {
    let (ty, operands) = (b.body[inst].ty, b.operands(inst));
    if is_float_atomic(opcode) && profile.allows(float_atomic_extension(opcode, ty)) {
        return None;
    }
    let value = fallback(profile, opcode)?(b, opcode, ty, &operands)?;
    if let Some(new) = value.as_inst() {
        b.body.take_decorations(inst).into_iter().for_each(|decoration| b.body.decorate(new, decoration));
    }
    Some(value)
}

/// `None` if the instruction has no fallback, or the profile has the instruction for every type.
fn fallback(profile: &Profile, opcode: Opcode) -> Option<Fallback> {
    // Shaders have the bit instructions without the extension, so the grammar cannot say that kernels need it.
    let lacks_bits = || !profile.allows(Extension::KhrBitInstructions);
    let unless_supported = |fallback: Fallback| (!profile.supports(opcode)).then_some(fallback);
    match opcode {
        _ if is_float_atomic(opcode) => Some(float_atomic),
        BitReverse if lacks_bits() => Some(bit_reverse),
        BitFieldInsert | BitFieldSExtract | BitFieldUExtract if lacks_bits() => Some(bit_field),
        GroupNonUniformBroadcast if !profile.has_version(Version::V1_5) => Some(dynamic_broadcast),
        FmaKHR => unless_supported(library_fma),
        ConvertFToBF16INTEL | ConvertBF16ToFINTEL => unless_supported(bfloat_conversion),
        BitwiseFunctionINTEL => unless_supported(bitwise_function),
        GroupNonUniformRotateKHR => unless_supported(rotate),
        _ if is_integer_dot(opcode) => unless_supported(integer_dot),
        _ if non_uniform(opcode).is_some() => unless_supported(uniform_arithmetic),
        _ => None,
    }
}

pub(super) fn is_integer_dot(opcode: Opcode) -> bool {
    matches!(opcode, SDot | UDot | SUDot | SDotAccSat | UDotAccSat | SUDotAccSat)
}

fn is_float_atomic(opcode: Opcode) -> bool {
    matches!(opcode, AtomicFAddEXT | AtomicFMinEXT | AtomicFMaxEXT)
}

/// Whether `ty` is an integer or a vector of them, and each of `values` has that type.
fn are_ints_of(b: &Builder, ty: Type, values: &[Value]) -> bool {
    let types = &b.module.types;
    types.is_int(types.scalar(ty)) && values.iter().all(|&value| b.type_of(value) == ty)
}

fn is_sub_group(b: &Builder, scope: Value) -> bool {
    b.as_int(scope) == Some(Scope::Subgroup as u64)
}

fn bit_reverse(b: &mut Builder, _: Opcode, ty: Type, operands: &[Value]) -> Option<Value> {
    (operands.len() == 1 && are_ints_of(b, ty, operands))
        .then(|| b.intrinsic(Intrinsic::BitReverse, ty, operands))
}

fn library_fma(b: &mut Builder, _: Opcode, ty: Type, operands: &[Value]) -> Option<Value> {
    (operands.len() == 3).then(|| b.push(FMA, ty, operands))
}

/// Before SPIR-V 1.5, a broadcast takes only a constant for the work-item to read from.
fn dynamic_broadcast(b: &mut Builder, _: Opcode, ty: Type, operands: &[Value]) -> Option<Value> {
    let &[scope, value, id] = operands else { return None };
    id.as_const().is_none().then(|| shuffle(b, scope, value, id, ty))?
}

/// OpenCL broadcasts vectors too, but shuffles only scalars.
fn shuffle(b: &mut Builder, scope: Value, value: Value, source: Value, ty: Type) -> Option<Value> {
    if b.type_of(value) != ty || !b.module.types.lanes(ty).is_none_or(is_native_length) {
        return None;
    }
    let shuffle_lane =
        |b: &mut Builder, lane| b.spirv(GroupNonUniformShuffle, b.type_of(lane), &[scope, lane, source]);
    let lanes: Vec<Value> = lanes_of(b, value).into_iter().map(|lane| shuffle_lane(b, lane)).collect();
    Some(from_lanes(b, ty, &lanes))
}

fn uniform_arithmetic(b: &mut Builder, opcode: Opcode, ty: Type, operands: &[Value]) -> Option<Value> {
    let (&[scope, _, _], Some(opcode)) = (operands, non_uniform(opcode)) else { return None };
    is_sub_group(b, scope).then(|| b.spirv(opcode, ty, operands))
}

/// These instructions hold a bfloat's bits in an `i16`.
fn bfloat_conversion(b: &mut Builder, opcode: Opcode, ty: Type, operands: &[Value]) -> Option<Value> {
    let (&[value], types) = (operands, &b.module.types) else { return None };
    let [floats, bits] = [Type::FLOAT, Type::I16].map(|scalar| types.shaped_like(ty, scalar));
    match (opcode, [b.type_of(value), ty]) {
        (ConvertFToBF16INTEL, from_to) if from_to == [floats, bits] => {
            let rounded = b.cast(CastOp::FpTrunc, value, bfloats_like(types, ty));
            Some(b.bitcast(rounded, ty))
        }
        (ConvertBF16ToFINTEL, from_to) if from_to == [bits, floats] => {
            let bfloats = b.bitcast(value, bfloats_like(types, ty));
            Some(b.cast(CastOp::FpExt, bfloats, ty))
        }
        _ => None,
    }
}

fn bfloats_like(types: &Types, shape: Type) -> Type {
    types.shaped_like(shape, types.intern(TypeKind::Float(FloatKind::BFloat)))
}

/// In a sub-group, these are the same when all work-items take part.
fn non_uniform(opcode: Opcode) -> Option<Opcode> {
    Some(match opcode {
        GroupIMulKHR => GroupNonUniformIMul,
        GroupFMulKHR => GroupNonUniformFMul,
        GroupBitwiseAndKHR => GroupNonUniformBitwiseAnd,
        GroupBitwiseOrKHR => GroupNonUniformBitwiseOr,
        GroupBitwiseXorKHR => GroupNonUniformBitwiseXor,
        GroupLogicalAndKHR => GroupNonUniformLogicalAnd,
        GroupLogicalOrKHR => GroupNonUniformLogicalOr,
        GroupLogicalXorKHR => GroupNonUniformLogicalXor,
        _ => return None,
    })
}

fn float_atomic_extension(opcode: Opcode, ty: Type) -> Extension {
    match opcode {
        AtomicFAddEXT if ty == Type::HALF => Extension::ExtShaderAtomicFloat16Add,
        AtomicFAddEXT => Extension::ExtShaderAtomicFloatAdd,
        _ => Extension::ExtShaderAtomicFloatMinMax,
    }
}

/// Legalisation turns the `atomicrmw` into a compare-and-swap loop. A scope that is not known becomes the widest.
fn float_atomic(b: &mut Builder, opcode: Opcode, ty: Type, operands: &[Value]) -> Option<Value> {
    let &[pointer, scope, semantics, value] = operands else { return None };
    if !matches!(ty, Type::HALF | Type::FLOAT | Type::DOUBLE)
        || b.type_of(value) != ty
        || !b.is_pointer(pointer)
    {
        return None;
    }
    let operation = match opcode {
        AtomicFAddEXT => RmwOp::FAdd,
        AtomicFMinEXT => RmwOp::FMin,
        _ => RmwOp::FMax,
    };
    let (ordering, scope) = (b.ordering(semantics), b.sync_scope(scope).unwrap_or(SyncScope::System));
    let access = Access { align: Some(b.module.align_of(ty)), ordering, scope };
    Some(b.push(Op::AtomicRmw(operation, access), ty, &[pointer, value]))
}

/// A field may be empty or fill the integer, and SPIR-V has no shift by the full width.
fn bit_field(b: &mut Builder, opcode: Opcode, ty: Type, operands: &[Value]) -> Option<Value> {
    let (values, &[offset, count]) = operands.split_last_chunk()?;
    let types = &b.module.types;
    let value_count = if opcode == BitFieldInsert { 2 } else { 1 };
    if values.len() != value_count || !are_ints_of(b, ty, values) || !b.is_int(offset) || !b.is_int(count) {
        return None;
    }
    let (element, width) = (types.scalar(ty), u64::from(types.int_bits(ty)?));
    let [offset, count] = [offset, count].map(|amount| b.resize_int(amount, element));
    let unused = b.binary(Sub, b.int(element, width), count);
    let [offset, unused] = [offset, unused].map(|amount| b.binary_int(And, amount, width - 1));
    let (ones, is_empty) =
        (b.binary(LShr, b.signed(element, -1), unused), b.icmp_int(IntPredicate::Eq, count, 0));
    let mask = b.select(is_empty, b.null(element), ones);
    let [mask, offset] = [mask, offset].map(|scalar| b.splat(scalar, ty));
    if let &[base, field] = values {
        let [mask, field] = [mask, field].map(|bits| b.binary(Shl, bits, offset));
        let differing = b.binary(Xor, base, field);
        let flipped = b.binary(And, differing, mask);
        return Some(b.binary(Xor, base, flipped));
    }
    let shifted = b.binary(LShr, values[0], offset);
    let field = b.binary(And, shifted, mask);
    if opcode == BitFieldUExtract {
        return Some(field);
    }
    let below_sign = b.binary_int(LShr, mask, 1);
    let sign = b.binary(Xor, mask, below_sign);
    let biased = b.binary(Xor, field, sign);
    Some(b.binary(Sub, biased, sign))
}

fn integer_dot(b: &mut Builder, opcode: Opcode, ty: Type, operands: &[Value]) -> Option<Value> {
    let (&[left, right], rest) = operands.split_first_chunk()?;
    let (types, input) = (&b.module.types, b.type_of(left));
    let vector = if input == Type::I32 { types.vector(Type::I8, 4) } else { input };
    let lanes = types.lanes(vector)?;
    let accumulator = if matches!(opcode, SDot | UDot | SUDot) { None } else { Some(*rest.first()?) };
    if !types.is_int(ty) || !are_ints_of(b, input, &[right]) || !are_ints_of(b, ty, accumulator.as_slice()) {
        return None;
    }
    let is_unsigned = matches!(opcode, UDot | UDotAccSat);
    let [left, right] =
        [(left, is_unsigned), (right, !matches!(opcode, SDot | SDotAccSat))].map(|(value, is_unsigned)| {
            let (value, wide) = (b.bitcast(value, vector), types.vector(ty, lanes));
            if is_unsigned { b.zext_or_trunc(value, wide) } else { b.sext_or_trunc(value, wide) }
        });
    let products = b.binary(Mul, left, right);
    let sum = b.intrinsic(Intrinsic::ReduceAdd, ty, &[products]);
    let Some(accumulator) = accumulator else { return Some(sum) };
    let add = if is_unsigned { OpenClStd::UAddSat } else { OpenClStd::SAddSat };
    Some(b.opencl(add, ty, &[sum, accumulator]))
}

/// Bit `n` of the table is the result where the three inputs, lowest first, spell `n`.
fn bitwise_function(b: &mut Builder, _: Opcode, ty: Type, operands: &[Value]) -> Option<Value> {
    let (inputs, &[table]) = operands.split_first_chunk::<3>()? else { return None };
    if !are_ints_of(b, ty, inputs) {
        return None;
    }
    let (table, inverses) = (b.as_int(table)?, inputs.map(|input| b.not(input)));
    Some((0..8).filter(|row| table >> row & 1 == 1).fold(b.null(ty), |result, row| {
        let [x, y, z] = [0, 1, 2].map(|bit| if row >> bit & 1 == 1 { inputs[bit] } else { inverses[bit] });
        let both = b.binary(And, x, y);
        let term = b.binary(And, both, z);
        b.binary(Or, result, term)
    }))
}

/// A shuffle from the work-item `delta` further on, wrapping within a cluster whose size is a power of two.
fn rotate(b: &mut Builder, _: Opcode, ty: Type, operands: &[Value]) -> Option<Value> {
    let (&[scope, value, delta], cluster) = operands.split_first_chunk()?;
    if !is_sub_group(b, scope) || !b.is_int(delta) || !cluster.iter().all(|&size| b.is_int(size)) {
        return None;
    }
    let size = match cluster.first() {
        Some(&size) => b.resize_int(size, Type::I32),
        None => b.push(Op::BuiltIn(BuiltIn::SubgroupMaxSize), Type::I32, &[]),
    };
    let (own, delta) = (
        b.push(Op::BuiltIn(BuiltIn::SubgroupLocalInvocationId), Type::I32, &[]),
        b.resize_int(delta, Type::I32),
    );
    let (within, moved) = (b.binary_int(Sub, size, 1), b.binary(Add, own, delta));
    let differing = b.binary(Xor, own, moved);
    let flipped = b.binary(And, differing, within);
    let source = b.binary(Xor, own, flipped);
    shuffle(b, scope, value, source, ty)
}
