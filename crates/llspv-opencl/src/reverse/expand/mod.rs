//! Rewrites the operations that OpenCL C has no builtin for, or none for their types, into those that it has.
//!
//! ```text
//! %n = OpBitCount i32 (i64 %x)        %0 = OpBitCount i64 (i64 %x)
//!                                     %n = trunc i64 %0 to i32
//! ```

mod narrow_atomics;
mod rounding;
mod scopes;

use llspv_grammar::{Class, Opcode, SourceLanguage};
use llspv_ir::{
    BinaryOp, Body, Builder, Edit, Flags, Inst, Intrinsic, Kinds, Module, Op, Result, Type, Value,
};

use crate::groups::{self, SubGroupTypes};
use crate::values::TypesExt;

pub(super) fn run(module: &Module, body: &mut Body) -> Result<()> {
    if body.has_decorations() && body.any(|inst| rounding::mode_of(body, inst).is_some()) {
        body.rewrite(module, rounding::compute)?;
    }
    let is_candidate = |op| {
        let Op::Spirv(opcode) = op else { return false };
        matches!(opcode, Opcode::Image | Opcode::BitCount | Opcode::Dot)
            || matches!(
                opcode.class(),
                Class::Atomic | Class::Barrier | Class::Group | Class::NonUniform | Class::Pipe
            )
    };
    if !body.may_have(Kinds::SPIRV, is_candidate) {
        return Ok(());
    }
    if body.insts_of(Kinds::SPIRV).any(|inst| scopes::is_unusual(module, body, inst)) {
        body.rewrite(module, |b, inst| Ok(scopes::settle(b, inst)))?;
    }
    body.rewrite_where(
        module,
        Kinds::SPIRV,
        |body, inst| is_candidate(body[inst].op),
        |b, inst| {
            let (Op::Spirv(opcode), ty) = (b.body[inst].op, b.body[inst].ty) else { return Ok(Edit::Keep) };
            let operands = b.operands(inst);
            let value = match (opcode, opcode.class(), &operands[..]) {
                (Opcode::Image, _, &[sampled]) => image_of(b, sampled, ty),
                (Opcode::BitCount, _, &[bits]) => bit_count(b, bits, ty),
                (Opcode::Dot, _, &[left, right]) => long_dot(b, inst, left, right),
                (_, Class::Atomic, _) => narrow_atomics::expand(b, opcode, ty, &operands),
                (_, Class::Group | Class::NonUniform, _) => {
                    groups::expand(b, opcode, ty, &operands, sub_group_types(module))?
                }
                _ => None,
            };
            Ok(value.map_or(Edit::Keep, |value| Edit::replace_or_remove(ty, value)))
        },
    )
}

/// PoCL lacks the extended types. A module from OpenCL C called those very builtins, and so is for a device that has them.
fn sub_group_types(module: &Module) -> SubGroupTypes {
    match module.spirv.source {
        Some((SourceLanguage::OpenCL_C, _)) => SubGroupTypes::Extended,
        _ => SubGroupTypes::Basic,
    }
}

/// SPIR-V lets a sampled image pass through no phi, call or variable, so the instruction that made it is at hand.
fn image_of(b: &Builder, sampled: Value, ty: Type) -> Option<Value> {
    let join = sampled.as_inst().filter(|&join| b.body[join].op == Op::Spirv(Opcode::SampledImage))?;
    b.body.operands(join).first().copied().filter(|&image| b.type_of(image) == ty)
}

/// `popcount` gives the type that it takes.
fn bit_count(b: &mut Builder, bits: Value, ty: Type) -> Option<Value> {
    let (types, own) = (&b.module.types, b.type_of(bits));
    if !own.has_ints() || !ty.has_ints() || types.lanes(own) != types.lanes(ty) {
        return None;
    }
    let count = match types.is_opencl_number(own) {
        true if own == ty => return None,
        true => b.spirv(Opcode::BitCount, own, &[bits]),
        false => b.intrinsic(Intrinsic::CountOnes, own, &[bits]),
    };
    Some(b.zext_or_trunc(count, ty))
}

/// `dot` takes up to four lanes.
fn long_dot(b: &mut Builder, inst: Inst, left: Value, right: Value) -> Option<Value> {
    let (types, vector, ty) = (&b.module.types, b.type_of(left), b.body[inst].ty);
    if !types.is_opencl_number(vector)
        || !vector.has_floats()
        || [b.type_of(right), ty] != [vector, types.scalar(vector)]
    {
        return None;
    }
    let lanes = types.lanes(vector).filter(|&lanes| lanes > 4)?;
    let flags = b.body[inst].flags & Flags::FAST;
    let products = b.add(Op::Binary(BinaryOp::FMul), flags, vector, &[left, right]).into();
    Some((1..lanes).fold(b.extract(products, 0), |sum, lane| {
        let product = b.extract(products, lane);
        b.add(Op::Binary(BinaryOp::FAdd), flags, ty, &[sum, product]).into()
    }))
}
