//! Folds the operations of `OpSpecConstantOp`.
//!
//! An array's length must be a number, and recent LLVM has few constant expressions left. What cannot be folded,
//! because it involves an address, stays an expression.

use llspv_grammar::{Class, Opcode};
use llspv_ir::limits::VECTOR_LENGTH;
use llspv_ir::{
    BinaryOp, CastOp, Const, ConstKind, Flags, FloatKind, FloatPredicate, IntPredicate, Intrinsic, Module,
    Op, Type,
};
use rustc_apfloat::{Float, FloatConvert, ieee};

pub fn is_constant_operation(opcode: Opcode) -> bool {
    use Opcode::*;
    matches!(opcode.class(), Class::Conversion | Class::Arithmetic | Class::Bit | Class::RelationalAndLogical)
        || matches!(opcode, VectorShuffle | CompositeExtract | CompositeInsert | CooperativeMatrixLengthKHR)
        || (opcode.class() == Class::Memory && opcode.name().contains("AccessChain"))
}

/// Whether every LLVM release can state a constant, given that it can state its parts.
pub fn is_portable(module: &Module, constant: Const) -> bool {
    use {BinaryOp::*, CastOp::*};
    let ConstKind::Expr(expr) = &module.constant(constant).kind else { return true };
    matches!(
        expr.op,
        Op::Gep { .. }
            | Op::Cast(Trunc | PtrToInt | IntToPtr | Bitcast | AddrSpaceCast)
            | Op::Binary(Add | Sub | Xor)
            | Op::Spirv(Opcode::ConstantSampler | Opcode::ConstantPipeStorage)
    )
}

pub fn fold(module: &Module, op: Op, flags: Flags, ty: Type, operands: &[Const]) -> Const {
    Folder { module }.any(op, ty, operands).unwrap_or_else(|| module.expr(op, flags, ty, operands))
}

struct Folder<'a> {
    module: &'a Module,
}

impl Folder<'_> {
    fn type_of(&self, constant: Const) -> Type {
        self.module.constant(constant).ty
    }

    fn any(&self, op: Op, ty: Type, operands: &[Const]) -> Option<Const> {
        let module = self.module;
        match (op, operands) {
            (Op::ExtractValue | Op::ExtractElement, [whole, path @ ..]) => {
                path.iter().try_fold(*whole, |whole, &index| module.element(whole, module.as_int(index)?))
            }
            (Op::InsertValue | Op::InsertElement, [whole, part, path @ ..]) => {
                self.insert(*whole, *part, path)
            }
            (Op::ShuffleVector, &[first, second, mask]) => {
                let first_len = u64::from(module.types.lanes(self.type_of(first))?);
                self.lanes(ty, |lane| match module.as_int(module.element(mask, lane)?) {
                    Some(index) if index < first_len => module.element(first, index),
                    Some(index) => module.element(second, index - first_len),
                    None => Some(module.null(module.types.scalar(ty))),
                })
            }
            (Op::Select, &[condition, if_true, if_false]) if self.type_of(condition) == Type::BOOL => {
                Some(if self.bits(condition)? != 0 { if_true } else { if_false })
            }
            (Op::Cast(CastOp::Bitcast), &[value]) => self.bitcast(value, ty),
            _ if module.types.lanes(ty).is_some() => self.lanes(ty, |lane| {
                let scalars: Option<Vec<_>> =
                    operands.iter().map(|&vector| module.element(vector, lane)).collect();
                self.any(op, module.types.scalar(ty), &scalars?)
            }),
            (Op::Binary(op), &[left, right]) if op.is_float() => self.float_binary(op, ty, left, right),
            (Op::Binary(op), &[left, right]) => self.integer_binary(op, ty, left, right),
            (Op::ICmp(predicate), &[left, right]) => {
                self.compare(predicate, left, right).map(|it| module.bool(it))
            }
            (Op::FCmp(FloatPredicate::Une), &[left, right]) => {
                Some(module.bool(self.float(left)? != self.float(right)?))
            }
            (Op::FCmp(FloatPredicate::Olt), &[left, right]) => {
                Some(module.bool(self.float(left)? < self.float(right)?))
            }
            (Op::FNeg, &[value]) => Some(module.float(ty, -self.float(value)?)),
            (Op::Intrinsic(Intrinsic::FAbs), &[value]) => Some(module.float(ty, self.float(value)?.abs())),
            (Op::Intrinsic(Intrinsic::CopySign), &[value, sign]) => {
                Some(module.float(ty, self.float(value)?.copysign(self.float(sign)?)))
            }
            (Op::Cast(op), &[value]) => self.convert(op, value, ty),
            _ => None,
        }
    }

    fn lanes(&self, ty: Type, lane: impl Fn(u64) -> Option<Const>) -> Option<Const> {
        let lanes: Option<Vec<_>> = (0..self.module.types.lanes(ty)?.into()).map(lane).collect();
        Some(self.module.aggregate(ty, lanes?))
    }

    fn insert(&self, whole: Const, part: Const, path: &[Const]) -> Option<Const> {
        let Some((&index, rest)) = path.split_first() else { return Some(part) };
        let (module, ty) = (self.module, self.type_of(whole));
        let count = module.types.member_count(ty).filter(|&count| count <= VECTOR_LENGTH.into())?;
        let mut parts: Vec<_> =
            (0..count).map(|index| module.element(whole, index)).collect::<Option<_>>()?;
        let slot = parts.get_mut(usize::try_from(module.as_int(index)?).ok()?)?;
        *slot = self.insert(*slot, part, rest)?;
        Some(module.aggregate(ty, parts))
    }

    /// The bits of a number. An undefined one may as well be zero.
    fn bits(&self, number: Const) -> Option<u64> {
        match self.module.constant(number).kind {
            ConstKind::Int(bits) | ConstKind::Float(bits) => Some(bits),
            ConstKind::Undef if !self.module.types.is_pointer(self.type_of(number)) => Some(0),
            _ => None,
        }
    }

    fn signed(&self, integer: Const) -> Option<i64> {
        self.module.as_signed(integer).or_else(|| self.bits(integer).map(u64::cast_signed))
    }

    fn float(&self, float: Const) -> Option<f64> {
        let bits = self.bits(float)?;
        Some(match self.module.types.float_kind(self.type_of(float))? {
            FloatKind::Half => {
                let wide: ieee::Double = ieee::Half::from_bits(bits.into()).convert(&mut false).value;
                f64::from_bits(wide.to_bits() as u64)
            }
            FloatKind::BFloat => f32::from_bits((bits as u32) << 16).into(),
            FloatKind::Float => f32::from_bits(bits as u32).into(),
            _ => f64::from_bits(bits),
        })
    }

    fn integer_binary(&self, op: BinaryOp, ty: Type, left: Const, right: Const) -> Option<Const> {
        let width = self.module.types.int_bits(ty).filter(|&width| width <= 64)?;
        let (a, b, signed_a, signed_b) =
            (self.bits(left)?, self.bits(right)?, self.signed(left)?, self.signed(right)?);
        let shift = Some(b).filter(|&shift| shift < width.into());
        let result = match op {
            BinaryOp::Add => Some(a.wrapping_add(b)),
            BinaryOp::Sub => Some(a.wrapping_sub(b)),
            BinaryOp::Mul => Some(a.wrapping_mul(b)),
            BinaryOp::UDiv => a.checked_div(b),
            BinaryOp::URem => a.checked_rem(b),
            BinaryOp::SDiv => signed_a.checked_div(signed_b).map(i64::cast_unsigned),
            BinaryOp::SRem => signed_a.checked_rem(signed_b).map(i64::cast_unsigned),
            BinaryOp::Shl => shift.map(|shift| a << shift),
            BinaryOp::LShr => shift.map(|shift| a >> shift),
            BinaryOp::AShr => shift.map(|shift| (signed_a >> shift).cast_unsigned()),
            BinaryOp::And => Some(a & b),
            BinaryOp::Or => Some(a | b),
            BinaryOp::Xor => Some(a ^ b),
            _ => return None,
        };
        // An undefined result is still one value, which `undef` is not.
        Some(self.module.int(ty, result.unwrap_or(0)))
    }

    /// A double has so many more bits than the narrower floats that rounding twice gives the same result as once.
    fn float_binary(&self, op: BinaryOp, ty: Type, left: Const, right: Const) -> Option<Const> {
        let (a, b) = (self.float(left)?, self.float(right)?);
        let result = match op {
            BinaryOp::FAdd => a + b,
            BinaryOp::FSub => a - b,
            BinaryOp::FMul => a * b,
            BinaryOp::FDiv => a / b,
            _ => a % b,
        };
        // Hosts differ in the NaN that they make.
        Some(self.module.float(ty, if result.is_nan() { f64::from_bits(0x7ff8 << 48) } else { result }))
    }

    fn compare(&self, predicate: IntPredicate, left: Const, right: Const) -> Option<bool> {
        use IntPredicate::*;
        let order = match predicate.is_signed() {
            true => self.signed(left)?.cmp(&self.signed(right)?),
            false => self.bits(left)?.cmp(&self.bits(right)?),
        };
        Some(match predicate {
            Eq => order.is_eq(),
            Ne => order.is_ne(),
            Ugt | Sgt => order.is_gt(),
            Uge | Sge => order.is_ge(),
            Ult | Slt => order.is_lt(),
            Ule | Sle => order.is_le(),
        })
    }

    fn convert(&self, op: CastOp, value: Const, ty: Type) -> Option<Const> {
        let module = self.module;
        let from_integer = |value: i128| {
            module.float(ty, if ty == Type::FLOAT { (value as f32).into() } else { value as f64 })
        };
        Some(match op {
            CastOp::Trunc | CastOp::ZExt => module.int(ty, self.bits(value)?),
            CastOp::SExt => module.signed(ty, self.signed(value)?),
            CastOp::FpToUi => module.int(ty, self.float(value)? as u64),
            CastOp::FpToSi => module.signed(ty, self.float(value)? as i64),
            CastOp::UiToFp => from_integer(self.bits(value)?.into()),
            CastOp::SiToFp => from_integer(self.signed(value)?.into()),
            CastOp::FpTrunc | CastOp::FpExt => module.float(ty, self.float(value)?),
            CastOp::PtrToInt if module.is_null(value) => module.null(ty),
            _ => return None,
        })
    }

    /// Between numbers and vectors of them, whose first lane holds the lowest bits.
    fn bitcast(&self, value: Const, ty: Type) -> Option<Const> {
        let (module, from) = (self.module, self.type_of(value));
        let lane_bytes = |ty: Type| {
            let bits =
                module.types.int_bits(ty).or_else(|| module.types.float_kind(ty).map(FloatKind::bits))?;
            (bits % 8 == 0 && bits <= 64).then_some(bits as usize / 8)
        };
        let (from_bytes, to_bytes) = (lane_bytes(from)?, lane_bytes(ty)?);
        let mut bytes = Vec::new();
        for lane in 0..module.types.lanes(from).unwrap_or(1) {
            let scalar =
                if module.types.lanes(from).is_some() { module.element(value, lane.into())? } else { value };
            bytes.extend_from_slice(&self.bits(scalar)?.to_le_bytes()[..from_bytes]);
        }
        let lane = |lane: u64| {
            let bytes = bytes.chunks(to_bytes).nth(lane as usize)?;
            let bits = bytes.iter().rev().fold(0, |bits, &byte| bits << 8 | u64::from(byte));
            Some(module.with_bits(module.types.scalar(ty), &[bits], false))
        };
        let result = if module.types.lanes(ty).is_some() { self.lanes(ty, lane) } else { lane(0) };
        result.filter(|_| module.bits_of(from) == module.bits_of(ty))
    }
}
