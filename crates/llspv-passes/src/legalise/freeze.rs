//! Removes `freeze`, which SPIR-V lacks, by making its operand well defined.
//!
//! ```text
//! %s = add nsw i32 %x, undef     %s = add i32 %x, 0
//!                                %m = and i32 %n, 31
//! %t = shl i32 %s, %n            %t = shl i32 %s, %m
//! %f = freeze i32 %t
//! ret %f                         ret %t
//! ```
//!
//! Just dropping it would not do, since drivers reason about undefined values as LLVM does. So everything that
//! feeds a `freeze` loses its undefined constants and its poison-generating flags, shift amounts and converted
//! floats are brought into range, and the variables that it is loaded from start as zero.

use llspv_ir::analysis::{Derivations, PointerTracer};
use llspv_ir::{
    Align, BinaryOp, Body, Builder, CastOp, Const, ConstKind, Edit, Flags, FloatPredicate, Inst,
    IntPredicate, Intrinsic, Module, Op, Result, Type, Value,
};
use rustc_hash::{FxHashMap, FxHashSet};

use super::context::Context;
use super::handles::nulls;

const POISON_GENERATING: Flags = Flags::NO_SIGNED_WRAP
    .union(Flags::NO_UNSIGNED_WRAP)
    .union(Flags::EXACT)
    .union(Flags::IN_BOUNDS)
    .union(Flags::NO_NANS)
    .union(Flags::NO_INFINITIES);

pub fn run(cx: Context, body: &mut Body) -> Result<()> {
    let sources = sources_of_freezes(body);
    let variables = variables_behind(cx.module, body, &sources);
    let mut definer = Definer::default();
    let mut fresh = None;
    body.rewrite(cx.module, |b, inst| {
        if let Some(variable) = fresh.take() {
            clear(b, variable);
        }
        fresh = match b.body[inst].op {
            Op::Alloca { .. } => Some(inst.into()),
            Op::Intrinsic(Intrinsic::LifetimeStart) => variables.starts.get(&inst).copied(),
            _ => None,
        }
        .filter(|variable| variables.allocas.contains(variable));
        if !sources.contains(inst.into()) || !only_computes(b.body[inst].op) {
            return Ok(Edit::Keep);
        }
        // `frem` keeps its flags: without `nnan` it would need the `floats` pass, and the passes for this
        // body have already been chosen.
        if b.body[inst].op != Op::Binary(BinaryOp::FRem) {
            b.body[inst].flags -= POISON_GENERATING;
        }
        for operand in b.body.operands_mut(inst) {
            if let Some(constant) = operand.as_const() {
                *operand = definer.define(cx.module, constant)?.into();
            }
        }
        match (b.body[inst].op, b.body.operands(inst)) {
            (Op::Freeze, &[value]) => return Ok(Edit::Replace(value)),
            (Op::Binary(BinaryOp::Shl | BinaryOp::LShr | BinaryOp::AShr), &[_, amount]) => {
                let ty = b.body[inst].ty;
                let bits = u64::from(cx.module.types.int_bits(ty).unwrap_or(1));
                b.body.operands_mut(inst)[1] = if cx.module.as_splat_int(amount).is_some_and(|it| it < bits) {
                    amount
                } else if bits.is_power_of_two() {
                    b.binary_int(BinaryOp::And, amount, bits - 1)
                } else {
                    let fits = b.icmp_int(IntPredicate::Ult, amount, bits);
                    b.select(fits, amount, b.null(ty))
                };
            }
            (Op::Cast(cast @ (CastOp::FpToSi | CastOp::FpToUi)), &[float]) => {
                b.body.operands_mut(inst)[0] = in_range(b, float, b.body[inst].ty, cast == CastOp::FpToSi);
            }
            _ => {}
        }
        Ok(Edit::Keep)
    })
}

/// `float` where the integer type can hold it, and otherwise some number that it can.
fn in_range(b: &mut Builder, float: Value, integer: Type, is_signed: bool) -> Value {
    const GREATEST_HALF: f64 = 65504.0;
    let (types, ty) = (&b.module.types, b.type_of(float));
    let end = f64::from(types.int_bits(integer).unwrap_or(1) - u32::from(is_signed)).exp2();
    let least = match types.scalar(ty) {
        _ if !is_signed => 0.0,
        Type::HALF => -end.min(GREATEST_HALF),
        _ => -end,
    };
    let (least, end) = (b.float(ty, least), b.float(ty, end));
    let is_above = b.fcmp(FloatPredicate::Ogt, float, least);
    let is_below = b.fcmp(FloatPredicate::Olt, float, end);
    let fits = b.binary(BinaryOp::And, is_above, is_below);
    b.select(fits, float, least)
}

#[derive(Default)]
struct Variables {
    allocas: FxHashSet<Value>,
    /// What each `lifetime.start` makes undefined again.
    starts: FxHashMap<Inst, Value>,
}

/// The variables of a fixed size from which something that is frozen is loaded.
fn variables_behind(module: &Module, body: &Body, sources: &Derivations) -> Variables {
    let loads =
        sources.origins().filter_map(Value::as_inst).filter(|&inst| matches!(body[inst].op, Op::Load(_)));
    let addresses: Vec<Value> = loads.map(|load| body.operands(load)[0]).collect();
    if addresses.is_empty() {
        return Variables::default();
    }
    let pointers = PointerTracer::new(module, body);
    let is_variable =
        |&origin: &Value| origin.as_inst().is_some() && pointers.allocated_type(origin).is_some();
    let starts = body.insts().filter(|&inst| body[inst].op == Op::Intrinsic(Intrinsic::LifetimeStart));
    Variables {
        allocas: pointers.derivations(addresses).origins().filter(is_variable).collect(),
        starts: starts.map(|start| (start, pointers.place(body.operands(start)[0]).base)).collect(),
    }
}

fn clear(b: &mut Builder, variable: Value) {
    if let Some(Op::Alloca { ty, align }) = variable.as_inst().map(|alloca| b.body[alloca].op) {
        let operands = [variable, b.int(Type::I8, 0), b.int(b.module.size_type(), b.module.size_of(ty))];
        b.push(Op::MemSet(align.unwrap_or(Align::ONE)), Type::VOID, &operands);
    }
}

fn only_computes(op: Op) -> bool {
    op.is_pure() || matches!(op, Op::Intrinsic(_))
}

/// Each `freeze`, and each value that feeds one without passing through memory or a call.
fn sources_of_freezes(body: &Body) -> Derivations {
    let freezes = body.insts().filter(|&inst| body[inst].op == Op::Freeze).map(Value::from);
    Derivations::trace(freezes, |value| {
        let computed = value.as_inst().filter(|&inst| only_computes(body[inst].op));
        computed.map_or(&[][..], |inst| body.operands(inst)).iter().copied()
    })
}

/// Replaces `undef` and `poison` in constants by zero, at any depth.
#[derive(Default)]
pub struct Definer {
    aggregates: FxHashMap<Const, Const>,
    zeros: FxHashMap<Type, Option<Const>>,
}

impl Definer {
    pub fn define(&mut self, module: &Module, constant: Const) -> Result<Const> {
        let ty = module.constant(constant).ty;
        Ok(match &module.constant(constant).kind {
            // No operation computes with a handle's bits.
            ConstKind::Undef | ConstKind::Poison if !ty.is_handle() => {
                nulls::zero(module, ty, &mut self.zeros)?.unwrap_or_else(|| module.null(ty))
            }
            ConstKind::Aggregate(_) if let Some(&defined) = self.aggregates.get(&constant) => defined,
            ConstKind::Aggregate(parts) => {
                let parts =
                    parts.iter().map(|&part| self.define(module, part)).collect::<Result<Vec<_>>>()?;
                *self.aggregates.entry(constant).or_insert(module.aggregate(ty, parts))
            }
            _ => constant,
        })
    }
}
