//! Sampler literals, which OpenCL C has as integers and SPIR-V as constants.

use std::collections::BTreeSet;

use llspv_grammar::Opcode;
use llspv_ir::{BinaryOp, Body, Const, Flags, IntPredicate, Module, Op, Type, Value};

use super::table::Row;
use crate::forward::Call;
use crate::handles::Handle;
use crate::reverse::Operation;

/// The `CLK_*` bits of a sampler.
const NORMALISED: u64 = 1;
const ADDRESSING: u64 = 0b1110;
const NEAREST: u64 = 0x10;
const LINEAR: u64 = 0x20;
/// Those that tell one sampler from another.
const SETTINGS: u64 = NORMALISED | ADDRESSING | LINEAR;

pub(crate) fn sampler_constant(module: &Module, bits: u64) -> Option<Const> {
    let addressing = (bits & ADDRESSING) >> 1;
    let operands = [addressing, bits & NORMALISED, u64::from(bits & LINEAR != 0)];
    let operands = operands.map(|word| module.int(Type::I32, word));
    let ty = Handle::Sampler.ty(module);
    (addressing <= 4).then(|| module.expr(Op::Spirv(Opcode::ConstantSampler), Flags::empty(), ty, &operands))
}

pub(crate) fn sampler_bits(module: &Module, operands: &[Const]) -> Option<Const> {
    let &[addressing, is_normalised, is_linear] = operands else { return None };
    let filter = if module.is_null(is_linear) { NEAREST } else { LINEAR };
    let bits =
        module.as_int(addressing)? << 1 & ADDRESSING | u64::from(!module.is_null(is_normalised)) | filter;
    Some(module.int(Type::I32, bits))
}

pub(super) fn lower(call: &mut Call) -> Option<Value> {
    let (&[bits], module) = (call.args, call.b.module) else { return None };
    (call.ty == Handle::Sampler.ty(module)).then_some(())?;
    if let Some(bits) = known_int(module, call.b.body, bits) {
        return sampler_constant(module, bits).map(Value::from);
    }
    // An optimiser has merged calls with different constants.
    (call.b.type_of(bits) == Type::I32).then_some(())?;
    let settings = possible_settings(module, call.b.body, bits).unwrap_or_else(all_settings);
    let samplers: Option<Vec<_>> =
        settings.into_iter().map(|it| Some((it, Value::from(sampler_constant(module, it)?)))).collect();
    let mut samplers = samplers?.into_iter();
    let (last_resort, bits) = (samplers.next()?.1, call.b.binary_int(BinaryOp::And, bits, SETTINGS));
    Some(samplers.fold(last_resort, |otherwise, (setting, sampler)| {
        let is_this = call.b.icmp_int(IntPredicate::Eq, bits, setting);
        call.b.select(is_this, sampler, otherwise)
    }))
}

/// The settings among which a few phis and selects choose.
fn possible_settings(module: &Module, body: &Body, bits: Value) -> Option<BTreeSet<u64>> {
    const MOST_VALUES: usize = 64;
    let (mut settings, mut pending) = (BTreeSet::new(), vec![bits]);
    for _ in 0..MOST_VALUES {
        let Some(value) = pending.pop() else { return Some(settings) };
        match value.as_inst().map(|inst| (inst, body[inst].op)) {
            Some((select, Op::Select)) => pending.extend(&body.operands(select)[1..]),
            Some((phi, Op::Phi)) => {
                pending.extend(body.incoming(phi).map(|(value, _)| value).take(MOST_VALUES))
            }
            _ => drop(settings.insert(known_int(module, body, value)? & SETTINGS)),
        }
    }
    None
}

/// Only normalised coordinates can repeat.
fn all_settings() -> BTreeSet<u64> {
    let is_valid =
        |bits: &u64| bits & !SETTINGS == 0 && (bits & ADDRESSING) >> 1 <= 2 + 2 * (bits & NORMALISED);
    (0..=SETTINGS).filter(is_valid).collect()
}

/// A constant integer, or one that is loaded from a constant at program scope.
pub(crate) fn known_int(module: &Module, body: &Body, value: Value) -> Option<u64> {
    let Some(load) = value.as_inst() else { return module.as_int(value.as_const()?) };
    let (Op::Load(_), &[pointer]) = (body[load].op, body.operands(load)) else { return None };
    let global = &module.globals[module.as_global(module.strip_casts(pointer.as_const()?))?];
    module.as_int(global.fixed_value()?)
}

pub(super) fn spell(operation: &mut Operation, row: &Row) -> Option<Value> {
    let operands: Vec<Const> =
        operation.operands.iter().map(|operand| operand.as_const()).collect::<Option<_>>()?;
    let bits = Value::from(sampler_bits(operation.b.module, &operands)?);
    operation.call(row.name, operation.ty, &[bits.into()])
}
