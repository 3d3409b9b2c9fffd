//! `convert_uchar4_sat_rte` and its kin.

use std::fmt;

use llspv_grammar::{Decoration, FpRoundingMode, Opcode};
use llspv_ir::{Body, CastOp, Decorated, Inst, Literal, Op, Value};

use crate::calls::{Arg, Call, Operation, Style};
use crate::mangle::Param;
use crate::values::TypesExt;

/// The suffixes of a conversion's name, which SPIR-V has as decorations.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Modifiers {
    pub saturates: bool,
    pub rounding: Option<FpRoundingMode>,
}

const ROUNDINGS: [&str; 4] = ["_rte", "_rtz", "_rtp", "_rtn"];

impl Modifiers {
    /// Takes `_sat` and a rounding mode off the end of a name.
    pub fn split(name: &str) -> (&str, Self) {
        let rounded =
            (0..).zip(ROUNDINGS).find_map(|(mode, suffix)| Some((name.strip_suffix(suffix)?, mode)));
        let (name, rounding) =
            rounded.map_or((name, None), |(name, mode)| (name, FpRoundingMode::from_word(mode)));
        let unsaturated = name.strip_suffix("_sat");
        (unsaturated.unwrap_or(name), Self { saturates: unsaturated.is_some(), rounding })
    }

    pub fn decorate(self, body: &mut Body, value: Value) {
        let Some(inst) = value.as_inst() else { return };
        if self.saturates {
            body.decorate(inst, Decorated::new(Decoration::SaturatedConversion, &[]));
        }
        if let Some(mode) = self.rounding {
            body.decorate(inst, Decorated::new(Decoration::FPRoundingMode, &[mode as u32]));
        }
    }

    pub fn of(body: &Body, inst: Inst) -> Self {
        let mut modifiers = Self::default();
        for decoration in body.decorations(inst) {
            match (decoration.kind, &decoration.operands[..]) {
                (Decoration::SaturatedConversion, _) => modifiers.saturates = true,
                (Decoration::FPRoundingMode, &[Literal::Word(mode)]) => {
                    modifiers.rounding = FpRoundingMode::from_word(mode)
                }
                _ => {}
            }
        }
        modifiers
    }
}

impl fmt::Display for Modifiers {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if self.saturates { "_sat" } else { "" })?;
        f.write_str(self.rounding.map_or("", |mode| ROUNDINGS[mode as usize]))
    }
}

pub(super) fn lower(call: &mut Call, infix: &str) -> Option<Value> {
    let &[value] = call.args else { return None };
    let (module, from, to) = (call.b.module, call.b.type_of(value), call.ty);
    let (type_name, mut modifiers) = Modifiers::split(infix);
    let (target, "") = Param::from_type_name(type_name)? else { return None };
    let types = &module.types;
    let fits = target.number_type(module) == Some(to)
        && types.has_numbers(from)
        && types.lanes(from) == types.lanes(to);
    if !fits {
        return None;
    }
    let (from_unsigned, to_unsigned) = (call.is_unsigned(0), target.is_unsigned());
    let narrows = module.bits_of(to) < module.bits_of(from);
    let (cast, opcode) = match (types.has_floats(from), types.has_floats(to)) {
        (_, true) if modifiers.saturates => return None,
        (true, true) if from == to => return Some(value),
        (true, true) if narrows => (CastOp::FpTrunc, Opcode::FConvert),
        (true, true) if module.bits_of(to) == module.bits_of(from) => return None,
        (true, true) => (CastOp::FpExt, Opcode::FConvert),
        (true, false) if to_unsigned => (CastOp::FpToUi, Opcode::ConvertFToU),
        (true, false) => (CastOp::FpToSi, Opcode::ConvertFToS),
        (false, true) if from_unsigned => (CastOp::UiToFp, Opcode::ConvertUToF),
        (false, true) => (CastOp::SiToFp, Opcode::ConvertSToF),
        (false, false) if modifiers.saturates && from_unsigned != to_unsigned => {
            let opcode = if to_unsigned { Opcode::SatConvertSToU } else { Opcode::SatConvertUToS };
            return call.spirv(opcode, to, &[value]);
        }
        (false, false) if from == to => return Some(value),
        (false, false) => {
            modifiers.rounding = None;
            let (extend, opcode) = if from_unsigned {
                (CastOp::ZExt, Opcode::UConvert)
            } else {
                (CastOp::SExt, Opcode::SConvert)
            };
            (if narrows { CastOp::Trunc } else { extend }, opcode)
        }
    };
    let op = if modifiers == Modifiers::default() { Op::Cast(cast) } else { Op::Spirv(opcode) };
    let result = call.emit(op, to, &[value])?;
    modifiers.decorate(call.b.body, result);
    Some(result)
}

pub(super) fn spell(operation: &mut Operation) -> Option<Value> {
    use Opcode::*;
    let Op::Spirv(opcode) = operation.op else { return None };
    let mut modifiers = Modifiers::of(operation.b.body, operation.inst);
    modifiers.saturates |= matches!(opcode, SatConvertSToU | SatConvertUToS);
    modifiers.saturates &= !operation.b.module.types.has_floats(operation.ty);
    let from_unsigned = matches!(opcode, UConvert | ConvertUToF | SatConvertUToS);
    spell_as(operation, from_unsigned, matches!(opcode, UConvert | ConvertFToU | SatConvertSToU), modifiers)
}

/// OpenCL C has no casts between vectors, so its drivers expect calls.
pub(crate) fn spell_vector_cast(operation: &mut Operation, cast: CastOp) -> Option<Value> {
    let from_unsigned = matches!(cast, CastOp::ZExt | CastOp::UiToFp);
    spell_as(operation, from_unsigned, cast == CastOp::FpToUi, Modifiers::default())
}

fn spell_as(
    operation: &mut Operation,
    from_unsigned: bool,
    to_unsigned: bool,
    modifiers: Modifiers,
) -> Option<Value> {
    let &[value] = operation.operands else { return None };
    let (module, ty) = (operation.b.module, operation.ty);
    if ![ty, operation.b.type_of(value)].iter().all(|&ty| module.types.is_opencl_number(ty)) {
        return None;
    }
    let target = Param::of(module, ty, !to_unsigned);
    operation.call(
        format_args!("convert_{target}{modifiers}"),
        ty,
        &[Arg(value, Style::unsigned_if(from_unsigned))],
    )
}
