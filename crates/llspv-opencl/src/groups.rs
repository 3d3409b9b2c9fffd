//! Splits and widens group operations. OpenCL C has them for scalars, and in a work-group only from 32 bits.
//!
//! ```text
//! %r = OpGroupIAdd Workgroup Reduce <2 x i8> %v     %0 = zext (extractelement %v, 0) to i32
//!                                                   %1 = OpGroupIAdd Workgroup Reduce i32 %0
//!                                                   %2 = insertelement undef, (trunc %1 to i8), 0
//!                                                   … and the same for lane 1
//! ```

use llspv_grammar::Opcode::{self, *};
use llspv_grammar::{BuiltIn, Class, GroupOperation, OperandKind, Scope};
use llspv_ir::{BinaryOp, Builder, IntPredicate, Op, Operands, Result, Type, Value};

use crate::values::TypesExt;

/// What the sub-group functions of `cl_khr_subgroups` take. The non-uniform ones always take bytes and shorts.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum SubGroupTypes {
    /// Scalars of 32 bits and more, and halves.
    Basic,
    /// With `cl_khr_subgroup_extended_types`: bytes and shorts too, and vectors in a broadcast.
    Extended,
}

struct GroupCall {
    opcode: Opcode,
    operands: Operands,
    /// Which operand is the value that the work-items contribute.
    value_at: usize,
    is_sub_group: bool,
    sub_group_types: SubGroupTypes,
}

/// `None` if the operation is one that OpenCL C has, or is ill-typed.
pub fn expand(
    b: &mut Builder,
    opcode: Opcode,
    ty: Type,
    operands: &[Value],
    sub_group_types: SubGroupTypes,
) -> Result<Option<Value>> {
    let Some(value_at) = value_position(opcode).filter(|&at| at < operands.len()) else { return Ok(None) };
    let (types, value) = (&b.module.types, operands[value_at]);
    let own = b.type_of(value);
    let result = if opcode == GroupNonUniformAllEqual { Type::BOOL } else { own };
    if ty != result || !(own.has_ints() || own.has_floats()) {
        return Ok(None);
    }
    let is_sub_group = b.as_int(operands[0]) == Some(Scope::Subgroup as u64);
    let mut call = GroupCall {
        opcode,
        operands: Operands::from_slice(operands),
        value_at,
        is_sub_group,
        sub_group_types,
    };
    call.settle_source(b);
    let Some(lanes) = types.lanes(own).filter(|_| !call.takes_vector(b, own)) else {
        let is_same = call.opcode == opcode && *call.operands == *operands && call.widened(b, own) == own;
        return Ok((!is_same).then(|| call.build(b, value)));
    };
    b.module.afford_expansion(lanes as usize)?;
    let results: Operands = (0..lanes)
        .map(|lane| {
            let lane = b.extract(value, lane);
            call.build(b, lane)
        })
        .collect();
    Ok(match opcode {
        GroupNonUniformAllEqual => results.into_iter().reduce(|all, next| b.binary(BinaryOp::And, all, next)),
        _ => Some(b.compose(ty, &results)),
    })
}

/// Whether `opcode` is a broadcast, a reduction or a scan that [`SubGroupTypes`] governs.
pub fn is_uniform(opcode: Opcode) -> bool {
    opcode.class() == Class::Group && opcode != GroupNonUniformRotateKHR && value_position(opcode).is_some()
}

fn value_position(opcode: Opcode) -> Option<usize> {
    match opcode {
        GroupNonUniformBallotBitCount => None,
        GroupBroadcast
        | GroupNonUniformBroadcast
        | GroupNonUniformBroadcastFirst
        | GroupNonUniformAllEqual => Some(1),
        GroupNonUniformShuffle | GroupNonUniformShuffleXor | GroupNonUniformShuffleUp => Some(1),
        GroupNonUniformShuffleDown | GroupNonUniformRotateKHR => Some(1),
        GroupNonUniformQuadBroadcast | GroupNonUniformQuadSwap => Some(1),
        _ => (opcode.operands().get(1)?.kind == OperandKind::GroupOperation).then_some(2),
    }
}

impl GroupCall {
    /// Names the work-item to read from as OpenCL C does: a sub-group has one dimension, and no quads.
    fn settle_source(&mut self, b: &mut Builder) {
        let &[_, _, source] = &self.operands[..] else { return };
        match self.opcode {
            GroupBroadcast if self.is_sub_group && b.type_of(source).is_vector() => {
                self.operands[2] = b.extract(source, 0);
            }
            // The directions 0, 1 and 2 swap with the neighbour whose id differs by 1, 2 and 3.
            GroupNonUniformQuadSwap if let Some(direction @ 0..3) = b.as_int(source) => {
                (self.opcode, self.operands[2]) = (GroupNonUniformShuffleXor, b.i32(direction as u32 + 1));
            }
            GroupNonUniformQuadBroadcast if b.is_int(source) => {
                let own = b.push(Op::BuiltIn(BuiltIn::SubgroupLocalInvocationId), Type::I32, &[]);
                let (first, index) = (b.binary_int(BinaryOp::And, own, !3), b.resize_int(source, Type::I32));
                (self.opcode, self.operands[2]) =
                    (GroupNonUniformShuffle, b.binary(BinaryOp::Add, first, index));
            }
            _ => {}
        }
    }

    /// Whether there are builtins for bytes and shorts, and for broadcasting vectors.
    fn has_extended_types(&self) -> bool {
        self.is_sub_group && (!is_uniform(self.opcode) || self.sub_group_types == SubGroupTypes::Extended)
    }

    fn takes_vector(&self, b: &Builder, ty: Type) -> bool {
        b.module.types.is_opencl_number(ty)
            && matches!(self.opcode, GroupBroadcast | GroupNonUniformBroadcast)
            && self.has_extended_types()
    }

    /// The type for which there is a builtin that can do the work of one for `ty`.
    fn widened(&self, b: &Builder, ty: Type) -> Type {
        match b.module.types.int_bits(ty) {
            _ if ty.is_vector() => ty,
            Some(1) if self.opcode.short_name().contains("Logical") => ty,
            Some(8 | 16) if self.has_extended_types() => ty,
            Some(..=32) => Type::I32,
            Some(..=64) => Type::I64,
            _ => ty,
        }
    }

    fn build(&mut self, b: &mut Builder, value: Value) -> Value {
        let own = b.type_of(value);
        let wide = self.widened(b, own);
        let is_min = matches!(self.opcode, GroupSMin | GroupNonUniformSMin);
        let is_signed = is_min || matches!(self.opcode, GroupSMax | GroupNonUniformSMax);
        self.operands[self.value_at] =
            if is_signed { b.sext_or_trunc(value, wide) } else { b.zext_or_trunc(value, wide) };
        if self.opcode == GroupNonUniformAllEqual {
            return b.spirv(self.opcode, Type::BOOL, &self.operands);
        }
        let mut result = b.spirv(self.opcode, wide, &self.operands);
        let is_exclusive = b.as_int(self.operands[1]) == Some(GroupOperation::ExclusiveScan as u64);
        if is_signed && is_exclusive && wide != own {
            // The first work-item gets the wide type's identity, which does not truncate to the narrow type's.
            let least = -1_i64 << (b.module.bits_of(own) - 1);
            let (identity, beyond) =
                if is_min { (!least, IntPredicate::Sgt) } else { (least, IntPredicate::Slt) };
            let identity = b.signed(wide, identity);
            let is_beyond = b.icmp(beyond, result, identity);
            result = b.select(is_beyond, identity, result);
        }
        b.zext_or_trunc(result, own)
    }
}
