//! Other code for an instruction whose extension is not allowed. An instruction with no fallback stays, and
//! the emitter names the flag that it needs. The types of the operands have been checked.

use llspv_grammar::Opcode::{self, *};
use llspv_grammar::{BuiltIn, Extension, OpenClStd, Profile, Scope, Version};
use llspv_ir::BinaryOp::{Add, And, LShr, Mul, Or, Shl, Sub, Xor};
use llspv_ir::{
    Access, Builder, CastOp, FloatKind, IntPredicate, Intrinsic, Op, RmwOp, SyncScope, Type, TypeKind, Types,
    Value,
};

use crate::builtins::memory_model::{ordering, sync_scope};
use crate::values::{BuilderExt, TypesExt};

pub(super) fn is_integer_dot(opcode: Opcode) -> bool {
    matches!(opcode, SDot | UDot | SUDot | SDotAccSat | UDotAccSat | SUDotAccSat)
}

pub(super) fn build(
    b: &mut Builder,
    profile: &Profile,
    opcode: Opcode,
    ty: Type,
    operands: &[Value],
) -> Option<Value> {
    let lacks_bits = !profile.allows(Extension::KhrBitInstructions);
    let types = &b.module.types;
    match (opcode, operands) {
        (AtomicFAddEXT | AtomicFMinEXT | AtomicFMaxEXT, _) => float_atomic(b, profile, opcode, operands),
        (BitReverse, [_]) if lacks_bits => Some(b.intrinsic(Intrinsic::BitReverse, ty, operands)),
        (BitFieldInsert | BitFieldSExtract | BitFieldUExtract, _) if lacks_bits => {
            bit_field(b, opcode, ty, operands)
        }
        (FmaKHR, [_, _, _]) if !profile.supports(opcode) => Some(b.opencl(OpenClStd::Fma, ty, operands)),
        (ConvertFToBF16INTEL, &[value]) if types.has_numbers(ty) && !profile.supports(opcode) => {
            let rounded = b.cast(CastOp::FpTrunc, value, bfloats_like(types, ty));
            Some(b.bitcast(rounded, ty))
        }
        (ConvertBF16ToFINTEL, &[value]) if types.has_numbers(ty) && !profile.supports(opcode) => {
            let bfloats = b.bitcast(value, bfloats_like(types, ty));
            Some(b.cast(CastOp::FpExt, bfloats, ty))
        }
        (BitwiseFunctionINTEL, _) if !profile.supports(opcode) => bitwise_function(b, ty, operands),
        (GroupNonUniformRotateKHR, _) if !profile.supports(opcode) => rotate(b, ty, operands),
        (GroupNonUniformBroadcast, &[_, _, id])
            if id.as_const().is_none() && !profile.has_version(Version::V1_5) =>
        {
            Some(b.spirv(GroupNonUniformShuffle, ty, operands))
        }
        _ if is_integer_dot(opcode) && !profile.supports(opcode) => integer_dot(b, opcode, ty, operands),
        (_, &[scope, _, _]) => {
            let stand_in = non_uniform(opcode).filter(|_| !profile.supports(opcode))?;
            (b.as_int(scope) == Some(Scope::Subgroup as u64)).then(|| b.spirv(stand_in, ty, operands))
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

/// The legaliser makes a loop of `atomicrmw`. A scope or an order that is not known is the strongest.
fn float_atomic(b: &mut Builder, profile: &Profile, opcode: Opcode, operands: &[Value]) -> Option<Value> {
    let &[pointer, scope, semantics, value] = operands else { return None };
    let ty = b.type_of(value);
    let (operation, extension) = match opcode {
        AtomicFAddEXT if ty == Type::HALF => (RmwOp::FAdd, Extension::ExtShaderAtomicFloat16Add),
        AtomicFAddEXT => (RmwOp::FAdd, Extension::ExtShaderAtomicFloatAdd),
        AtomicFMinEXT => (RmwOp::FMin, Extension::ExtShaderAtomicFloatMinMax),
        _ => (RmwOp::FMax, Extension::ExtShaderAtomicFloatMinMax),
    };
    (!profile.allows(extension)).then_some(())?;
    let (ordering, scope) = (ordering(b, semantics), sync_scope(b, scope).unwrap_or(SyncScope::System));
    let access = Access { align: Some(b.module.align_of(ty)), ordering, scope };
    Some(b.push(Op::AtomicRmw(operation, access), ty, &[pointer, value]))
}

/// A field may be empty or fill the integer, and SPIR-V has no shift by the full width.
fn bit_field(b: &mut Builder, opcode: Opcode, ty: Type, operands: &[Value]) -> Option<Value> {
    let (values, &[offset, count]) = operands.split_last_chunk()?;
    let types = &b.module.types;
    (types.has_ints(ty) && values.len() == 1 + usize::from(opcode == BitFieldInsert)).then_some(())?;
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
    let is_unsigned = matches!(opcode, UDot | UDotAccSat);
    let [left, right] =
        [(left, is_unsigned), (right, !matches!(opcode, SDot | SDotAccSat))].map(|(value, is_unsigned)| {
            let (value, wide) = (b.bitcast(value, vector), types.vector(ty, lanes));
            if is_unsigned { b.zext_or_trunc(value, wide) } else { b.sext_or_trunc(value, wide) }
        });
    let products = b.binary(Mul, left, right);
    let sum = b.intrinsic(Intrinsic::ReduceAdd, ty, &[products]);
    if matches!(opcode, SDot | UDot | SUDot) {
        return Some(sum);
    }
    let add = if is_unsigned { OpenClStd::UAddSat } else { OpenClStd::SAddSat };
    Some(b.opencl(add, ty, &[sum, *rest.first()?]))
}

/// Bit `n` of the table is the result where the three inputs, lowest first, spell `n`.
fn bitwise_function(b: &mut Builder, ty: Type, operands: &[Value]) -> Option<Value> {
    let (inputs, &[table]) = operands.split_first_chunk::<3>()? else { return None };
    let (table, inverses) = (b.as_int(table)?, inputs.map(|input| b.not(input)));
    Some((0..8).filter(|row| table >> row & 1 == 1).fold(b.null(ty), |result, row| {
        let [x, y, z] = [0, 1, 2].map(|bit| if row >> bit & 1 == 1 { inputs[bit] } else { inverses[bit] });
        let both = b.binary(And, x, y);
        let term = b.binary(And, both, z);
        b.binary(Or, result, term)
    }))
}

fn rotate(b: &mut Builder, ty: Type, operands: &[Value]) -> Option<Value> {
    let (&[scope, value, delta], cluster) = operands.split_first_chunk()?;
    (b.as_int(scope) == Some(Scope::Subgroup as u64)).then_some(())?;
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
    Some(b.spirv(GroupNonUniformShuffle, ty, &[scope, value, source]))
}
