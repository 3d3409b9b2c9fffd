//! Declares the capabilities that follow from an instruction's types or operands, of which the grammar says nothing.
//!
//! ```text
//! %d = OpSDot i32 %bytes, %bytes                capability DotProductInput4x8Bit
//!                                               %d = OpSDot i32 %bytes, %bytes
//! ```

use llspv_grammar::{Capability, ImageOperands, Opcode};
use llspv_ir::{Body, FloatKind, Inst, Kinds, Module, Op, Result, Type};

use super::fallbacks::is_integer_dot;
use super::texel_signs::mask_index;
use crate::{Changed, Invariants, Pass, Session};

pub const PASS: Pass =
    Pass { name: "capabilities", needs: Invariants::INSTRUCTIONS_CHOSEN, leaves: Invariants::NONE, run };

fn run(module: &mut Module, _: &mut Session) -> Result<Changed> {
    let mut needed = Vec::new();
    for id in module.functions_where(|body| body.may_have(Kinds::SPIRV, may_need_capability)) {
        let Some(body) = module.body(id) else { continue };
        needed.extend(body.insts_of(Kinds::SPIRV).filter_map(|inst| needed_by(module, body, inst)));
    }
    for capability in needed {
        if !module.spirv.capabilities.contains(&capability) {
            module.spirv.capabilities.push(capability);
        }
    }
    Ok(Changed::No)
}

fn may_need_capability(op: Op) -> bool {
    use Opcode::{ConvertFToS, ConvertSToF, Dot, FConvert, ImageWrite};
    matches!(op, Op::Spirv(Dot | ImageWrite | FConvert | ConvertSToF | ConvertFToS))
        || matches!(op, Op::Spirv(opcode) if is_integer_dot(opcode))
}

fn needed_by(module: &Module, body: &Body, inst: Inst) -> Option<Capability> {
    let (op, ty, types) = (body[inst].op, body[inst].ty, &module.types);
    let Op::Spirv(opcode) = op else { return None };
    let input = body.type_of(module, *body.operands(inst).first()?);
    match opcode {
        Opcode::Dot if types.float_kind(ty) == Some(FloatKind::BFloat) => {
            Some(Capability::BFloat16DotProductKHR)
        }
        Opcode::ImageWrite => {
            let mask = module.as_int(body.operands(inst).get(mask_index(op)?)?.as_const()?)?;
            ImageOperands::from_bits_retain(mask as u32)
                .contains(ImageOperands::LOD)
                .then_some(Capability::ImageMipmap)
        }
        Opcode::FConvert | Opcode::ConvertSToF | Opcode::ConvertFToS => [input, ty]
            .iter()
            .any(|&ty| is_long_small_float_vector(module, ty))
            .then_some(Capability::Vector16),
        _ if is_integer_dot(opcode) => Some(match (types.scalar(input), types.lanes(input)) {
            (_, None) => Capability::DotProductInput4x8BitPacked,
            (Type::I8, Some(4)) => Capability::DotProductInput4x8Bit,
            _ => Capability::DotProductInputAll,
        }),
        _ => None,
    }
}

/// LLVM has no floats of 4 or 8 bits, so a vector of them is a target type.
fn is_long_small_float_vector(module: &Module, ty: Type) -> bool {
    let target = module.types.as_target(ty);
    target.is_some_and(|it| &module.strings[it.name] == "spirv.Vector" && matches!(it.ints[..], [8 | 16]))
}
