//! The rules on an instruction's types that its grammar, its class and its name imply. They keep a wrongly
//! declared `__spirv_*` function an import. They are not all of the specification's rules.

use llspv_ir::{Builder, Type, Value};
use llspv_spirv::Opcode::{self, *};
use llspv_spirv::{Class, OperandKind};

use crate::builtins::atomics;

#[derive(Clone, Copy)]
enum Number {
    Int,
    Float,
}

/// What the first operand and the result hold, for the instructions on numbers.
fn numbers(opcode: Opcode) -> Option<(Number, Option<Number>)> {
    use Number::{Float, Int};
    Some(match opcode {
        ConvertFToU | ConvertFToS | ConvertFToBF16INTEL => (Float, Some(Int)),
        ConvertSToF | ConvertUToF | ConvertBF16ToFINTEL => (Int, Some(Float)),
        UConvert | SConvert | SatConvertSToU | SatConvertUToS | BitCount => (Int, Some(Int)),
        FConvert => (Float, Some(Float)),
        IsNan | IsInf | IsFinite | IsNormal | SignBitSet | Ordered | Unordered | LessOrGreater => {
            (Float, None)
        }
        _ if opcode.class() != Class::RelationalAndLogical => return None,
        _ if opcode.short_name().starts_with('F') => (Float, None),
        _ if opcode.short_name().contains("Than") || matches!(opcode, IEqual | INotEqual) => (Int, None),
        _ => return None,
    })
}

/// What the operands hold, for the instructions whose operands all have the result's type.
fn uniform(opcode: Opcode) -> Option<Number> {
    match opcode {
        SNegate | IAdd | ISub | IMul | UDiv | SDiv | UMod | SRem | SMod => Some(Number::Int),
        BitwiseOr | BitwiseXor | BitwiseAnd | Not | BitReverse => Some(Number::Int),
        FNegate | FAdd | FSub | FMul | FDiv | FRem | FMod | FmaKHR | RoundFToTF32INTEL => Some(Number::Float),
        _ => None,
    }
}

pub(super) fn check_types(b: &Builder, opcode: Opcode, result: Type, operands: &[Value]) -> bool {
    let types = &b.module.types;
    let holds = |ty, number| {
        // A cooperative matrix counts as its components.
        let ty = types.as_target(ty).and_then(|matrix| matrix.types.first().copied()).unwrap_or(ty);
        match number {
            Number::Int => types.int_bits(ty) > Some(1),
            Number::Float => types.float_kind(ty).is_some(),
        }
    };
    let mut operand_types = operands.iter().map(|&operand| b.type_of(operand));
    let is_word = |kind| matches!(kind, OperandKind::IdScope | OperandKind::IdMemorySemantics);
    if opcode
        .operands()
        .iter()
        .zip(operand_types.clone())
        .any(|(operand, ty)| is_word(operand.kind) && ty != Type::I32)
    {
        false
    } else if let Some(number) = uniform(opcode) {
        holds(result, number) && operand_types.all(|ty| ty == result)
    } else if let Some((from, to)) = numbers(opcode) {
        let first = operand_types.next().unwrap_or(Type::VOID);
        holds(first, from)
            && to.is_none_or(|to| holds(result, to))
            && types.lanes(first) == types.lanes(result)
            && operand_types.all(|ty| ty == first)
    } else {
        match opcode.class() {
            Class::Atomic => atomics::fits(b, opcode, result, operands),
            Class::Image | Class::Pipe => {
                operand_types.take(2).chain([result]).any(|ty| types.as_target(ty).is_some())
            }
            _ => true,
        }
    }
}
