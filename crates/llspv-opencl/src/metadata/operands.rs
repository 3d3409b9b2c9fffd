//! The values that a decoration's or an execution mode's operands may have.

use llspv_grammar::{Category, Decoration, Entry, ExecutionMode, FpFastMathMode, Scope};
use llspv_ir::{Decorated, Error, Literal, Mode, Module, Result, Type};
use rustc_hash::FxHashSet;

fn number(module: &Module, literal: &Literal) -> Option<u64> {
    match *literal {
        Literal::Word(word) => Some(word.into()),
        Literal::Constant(constant) => module.as_int(constant),
        Literal::String(_) => None,
    }
}

/// Whether each enumerant is one that SPIR-V defines, and each id an integer.
fn fit_grammar(module: &Module, entry: &Entry, operands: &[Literal]) -> bool {
    entry.parameters().iter().zip(operands).all(|(parameter, literal)| match (parameter.kind, *literal) {
        (kind, Literal::Word(word)) if matches!(kind.category(), Category::Value | Category::Mask) => {
            kind.values_in(word).all(|value| kind.enumerant(value).is_some())
        }
        (_, Literal::Constant(constant)) => {
            matches!(module.constant(constant).ty, Type::I32 | Type::I64) && module.as_int(constant).is_some()
        }
        _ => true,
    })
}

fn out_of_range(what: &str, entry: &Entry) -> Error {
    Error::invalid(format_args!("the {what} {} has an operand that SPIR-V does not allow", entry.name()))
}

pub(super) fn check_decoration(module: &Module, Decorated { kind, operands }: &Decorated) -> Result<()> {
    let first = operands.first().and_then(|literal| number(module, literal)).unwrap_or(0);
    let is_in_range = match (kind, &operands[..]) {
        (Decoration::Alignment | Decoration::AlignmentId, _) => first.is_power_of_two(),
        (Decoration::UniformId, &[Literal::Constant(scope)]) => {
            module.constant(scope).ty == Type::I32 && first <= Scope::Invocation as u64
        }
        (Decoration::FPFastMathMode, _) => {
            let mode = FpFastMathMode::from_bits_retain(first as u32);
            !mode.contains(FpFastMathMode::ALLOW_TRANSFORM)
                || mode.contains(FpFastMathMode::ALLOW_CONTRACT | FpFastMathMode::ALLOW_REASSOC)
        }
        _ => true,
    };
    if is_in_range && fit_grammar(module, kind.entry(), operands) {
        Ok(())
    } else {
        Err(out_of_range("decoration", kind.entry()))
    }
}

/// The modes of one kernel, of which no two are equal.
pub(super) fn check_modes(module: &Module, modes: &[Mode]) -> Result<()> {
    use ExecutionMode::*;
    let mut seen = FxHashSet::default();
    for Mode { kind, operands } in modes {
        let sizes = operands.iter().filter_map(|size| number(module, size));
        // Its first operand stands for a type.
        let checked = match (kind, &operands[..]) {
            (FPFastMathDefault, &[Literal::Constant(like), flags])
                if matches!(module.constant(like).ty, Type::HALF | Type::FLOAT | Type::DOUBLE) =>
            {
                &[flags][..]
            }
            (FPFastMathDefault, _) => return Err(out_of_range("execution mode", kind.entry())),
            _ => operands,
        };
        let is_impossible_group = matches!(kind, LocalSize | LocalSizeId)
            && !(1..=u32::MAX.into()).contains(&sizes.fold(1, u64::saturating_mul));
        if is_impossible_group || !fit_grammar(module, kind.entry(), checked) {
            return Err(out_of_range("execution mode", kind.entry()));
        }
        let is_for_one_width = matches!(kind, DenormPreserve | DenormFlushToZero | SignedZeroInfNanPreserve)
            || matches!(
                kind,
                RoundingModeRTE | RoundingModeRTZ | RoundingModeRTPINTEL | RoundingModeRTNINTEL
            )
            || matches!(kind, FloatingPointModeALTINTEL | FloatingPointModeIEEEINTEL | FPFastMathDefault);
        if !seen.insert((kind, operands.first().filter(|_| is_for_one_width))) {
            let name = kind.name();
            return Err(Error::invalid(format_args!(
                "the kernel has two {name} execution modes that disagree"
            )));
        }
    }
    Ok(())
}
