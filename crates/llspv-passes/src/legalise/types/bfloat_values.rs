//! Holds a `bfloat`, which is the top half of a `float`, in an `i16` where its extension is not allowed. Arithmetic
//! is [already done in `float`](super::bfloat_arithmetic), so only conversions are left.
//!
//! ```text
//! %f = fpext bfloat %x to float     %0 = shl i32 (zext i16 %x), 16
//!                                   %f = bitcast i32 %0 to float
//! ```

use llspv_grammar::Extension;
use llspv_ir::BinaryOp::{Add, And, LShr, Or, Shl};
use llspv_ir::{Builder, CastOp, Const, FloatPredicate, Inst, Op, Remedy, Type, Value};

use super::odd_integers::words_of;
use super::split::{Parts, Scheme};
use crate::legalise::context::Context;
use crate::legalise::legal::Needs;

pub struct Bits;

impl Scheme for Bits {
    const NEED: Needs = Needs::BFLOAT_VALUES;
    const WHAT: &str = "`bfloat`";
    const REMEDIES: &[Remedy] = &[Remedy::AllowExtension(Extension::KhrBfloat16)];

    fn split_constant(cx: Context, constant: Const) -> Option<Vec<Value>> {
        Some(vec![cx.module.with_bits(Type::I16, words_of(cx.module, constant)?, false).into()])
    }

    fn lower(parts: &mut Parts, b: &mut Builder, inst: Inst) -> Option<Vec<Value>> {
        let (Op::Cast(op), ty) = (b.body[inst].op, b.body[inst].ty) else { return None };
        let value = parts.take(b, b.body.operands(inst)[0])?[0];
        Some(vec![match op {
            CastOp::Bitcast => b.bitcast(value, if parts.splits(ty) { Type::I16 } else { ty }),
            CastOp::FpTrunc => top_half(b, value),
            _ => {
                let low = b.cast(CastOp::ZExt, value, Type::I32);
                let bits = b.binary_int(Shl, low, 16);
                b.bitcast(bits, ty)
            }
        }])
    }
}

/// Rounds to the nearest, ties to even. A NaN is truncated instead, and made quiet so that it stays one.
fn top_half(b: &mut Builder, float: Value) -> Value {
    let (bits, is_nan) = (b.bitcast(float, Type::I32), b.fcmp(FloatPredicate::Uno, float, float));
    let top = b.binary_int(LShr, bits, 16);
    let tie_break = b.binary_int(And, top, 1);
    let nearest = [b.i32(0x7fff), tie_break].into_iter().fold(bits, |sum, term| b.binary(Add, sum, term));
    let quiet = b.binary_int(Or, bits, 1 << 22);
    let chosen = b.select(is_nan, quiet, nearest);
    let chosen = b.binary_int(LShr, chosen, 16);
    b.cast(CastOp::Trunc, chosen, Type::I16)
}
