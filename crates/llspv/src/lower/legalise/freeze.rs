//! SPIR-V has no `freeze`, and its consumers reason about undefined values as LLVM does. So the value to
//! be frozen is made well defined instead: all that goes into it loses its undefined constants, the flags
//! that make poison, shifts by too much, and floats that their integer cannot hold.

use llspv_ir::{
    BinaryOp, Body, Builder, CastOp, Const, ConstKind, Edit, Flags, FloatPredicate, Inst, IntPredicate,
    Module, Op, Result, TiVec, Type, Value,
};
use rustc_hash::FxHashMap;

use super::context::Context;
use super::null_handles;

const MAKES_POISON: Flags = Flags::NO_SIGNED_WRAP
    .union(Flags::NO_UNSIGNED_WRAP)
    .union(Flags::EXACT)
    .union(Flags::IN_BOUNDS)
    .union(Flags::NO_NANS)
    .union(Flags::NO_INFINITIES);

pub fn run(cx: Context, body: &mut Body) -> Result<()> {
    let frozen = sources_of_freezes(body);
    let mut definer = Definer::default();
    body.rewrite(cx.module, |b, inst| {
        if !frozen[inst] {
            return Ok(Edit::Keep);
        }
        // `frem` is only legal with its promise, and has been surveyed.
        if b.body[inst].op != Op::Binary(BinaryOp::FRem) {
            b.body[inst].flags -= MAKES_POISON;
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
                b.body.operands_mut(inst)[1] = if is_below(cx.module, amount, bits) {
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

/// Marks each `freeze`, and each instruction that feeds one without passing through memory or a call.
fn sources_of_freezes(body: &Body) -> TiVec<Inst, bool> {
    let mut marked: TiVec<Inst, bool> = vec![false; body.inst_count()].into();
    let mut pending: Vec<Inst> = body.insts().filter(|&inst| body[inst].op == Op::Freeze).collect();
    while let Some(inst) = pending.pop() {
        let computes = body[inst].op.is_pure() || matches!(body[inst].op, Op::Intrinsic(_));
        if computes && !std::mem::replace(&mut marked[inst], true) {
            pending.extend(body.operands(inst).iter().filter_map(|operand| operand.as_inst()));
        }
    }
    marked
}

fn is_below(module: &Module, value: Value, limit: u64) -> bool {
    let known = value.as_const().and_then(|constant| module.as_int(module.as_splat(constant)?));
    known.is_some_and(|known| known < limit)
}

/// Gives constants zero for all that is undefined in them.
#[derive(Default)]
struct Definer {
    aggregates: FxHashMap<Const, Const>,
    zeros: FxHashMap<Type, Option<Const>>,
}

impl Definer {
    fn define(&mut self, module: &Module, constant: Const) -> Result<Const> {
        let ty = module.constant(constant).ty;
        Ok(match &module.constant(constant).kind {
            // No operation computes with a handle's bits.
            ConstKind::Undef | ConstKind::Poison if !ty.is_handle() => {
                null_handles::zero(module, ty, &mut self.zeros)?.unwrap_or_else(|| module.null(ty))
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
