//! `__translate_sampler_initializer`, with which clang makes a sampler of an integer.

use std::collections::BTreeSet;

use llspv_ir::{BinaryOp, Body, Const, IntPredicate, Module, Op, Type, Value};

use super::row::Row;
use crate::calls::{Call, Operation};
use crate::handles::Handle;
use crate::handles::samplers::{ADDRESSING, NORMALISED, SETTINGS, known_int, sampler_bits, sampler_constant};

pub(super) fn lower(call: &mut Call) -> Option<Value> {
    let (&[bits], module) = (call.args, call.b.module) else { return None };
    if call.ty != Handle::Sampler.ty(module) {
        return None;
    }
    if let Some(bits) = known_int(module, call.b.body, bits) {
        return sampler_constant(module, bits).map(Value::from);
    }
    // An optimiser has merged calls with different constants.
    if call.b.type_of(bits) != Type::I32 {
        return None;
    }
    let settings = possible_settings(module, call.b.body, bits).unwrap_or_else(all_settings);
    let samplers: Option<Vec<_>> =
        settings.into_iter().map(|it| Some((it, Value::from(sampler_constant(module, it)?)))).collect();
    let mut samplers = samplers?.into_iter();
    let (default, bits) = (samplers.next()?.1, call.b.binary_int(BinaryOp::And, bits, SETTINGS));
    Some(samplers.fold(default, |otherwise, (setting, sampler)| {
        let is_this = call.b.icmp_int(IntPredicate::Eq, bits, setting);
        call.b.select(is_this, sampler, otherwise)
    }))
}

/// The constant samplers that `bits` may be, if it comes from a few phis and selects of constants.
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

/// Every valid sampler. The repeating addressing modes need normalised coordinates.
fn all_settings() -> BTreeSet<u64> {
    let is_valid =
        |bits: &u64| bits & !SETTINGS == 0 && (bits & ADDRESSING) >> 1 <= 2 + 2 * (bits & NORMALISED);
    (0..=SETTINGS).filter(is_valid).collect()
}

pub(super) fn spell(operation: &mut Operation, row: &Row) -> Option<Value> {
    let operands: Vec<Const> =
        operation.operands.iter().map(|operand| operand.as_const()).collect::<Option<_>>()?;
    let bits = Value::from(sampler_bits(operation.b.module, &operands)?);
    operation.call(row.name, operation.ty, &[bits.into()])
}
