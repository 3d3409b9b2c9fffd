//! Arithmetic, logic and comparison.

use llspv_grammar::{Instruction, Opcode, OpenClStd};
use llspv_ir::{
    BinaryOp, CastOp, Error, Flags, FloatPredicate, IntPredicate, Intrinsic, Op, Result, Type, Value,
};

use super::BodyLifter;

/// The one IR operation that an instruction with two operands is.
#[inline]
fn direct_form(opcode: Opcode) -> Option<Op> {
    use {FloatPredicate as F, IntPredicate as I, Opcode::*};
    Some(match opcode {
        IAdd => Op::Binary(BinaryOp::Add),
        ISub => Op::Binary(BinaryOp::Sub),
        IMul => Op::Binary(BinaryOp::Mul),
        UDiv => Op::Binary(BinaryOp::UDiv),
        SDiv => Op::Binary(BinaryOp::SDiv),
        UMod => Op::Binary(BinaryOp::URem),
        SRem => Op::Binary(BinaryOp::SRem),
        FAdd => Op::Binary(BinaryOp::FAdd),
        FSub => Op::Binary(BinaryOp::FSub),
        FMul => Op::Binary(BinaryOp::FMul),
        FDiv => Op::Binary(BinaryOp::FDiv),
        FRem => Op::Binary(BinaryOp::FRem),
        BitwiseAnd | LogicalAnd => Op::Binary(BinaryOp::And),
        BitwiseOr | LogicalOr => Op::Binary(BinaryOp::Or),
        BitwiseXor => Op::Binary(BinaryOp::Xor),
        IEqual | LogicalEqual => Op::ICmp(I::Eq),
        INotEqual | LogicalNotEqual => Op::ICmp(I::Ne),
        UGreaterThan => Op::ICmp(I::Ugt),
        UGreaterThanEqual => Op::ICmp(I::Uge),
        ULessThan => Op::ICmp(I::Ult),
        ULessThanEqual => Op::ICmp(I::Ule),
        SGreaterThan => Op::ICmp(I::Sgt),
        SGreaterThanEqual => Op::ICmp(I::Sge),
        SLessThan => Op::ICmp(I::Slt),
        SLessThanEqual => Op::ICmp(I::Sle),
        FOrdEqual => Op::FCmp(F::Oeq),
        FOrdNotEqual | LessOrGreater => Op::FCmp(F::One),
        FOrdGreaterThan => Op::FCmp(F::Ogt),
        FOrdGreaterThanEqual => Op::FCmp(F::Oge),
        FOrdLessThan => Op::FCmp(F::Olt),
        FOrdLessThanEqual => Op::FCmp(F::Ole),
        FUnordEqual => Op::FCmp(F::Ueq),
        FUnordNotEqual => Op::FCmp(F::Une),
        FUnordGreaterThan => Op::FCmp(F::Ugt),
        FUnordGreaterThanEqual => Op::FCmp(F::Uge),
        FUnordLessThan => Op::FCmp(F::Ult),
        FUnordLessThanEqual => Op::FCmp(F::Ule),
        Ordered => Op::FCmp(F::Ord),
        Unordered => Op::FCmp(F::Uno),
        ExpectKHR => Op::Intrinsic(Intrinsic::Expect),
        _ => return None,
    })
}

impl BodyLifter<'_, '_> {
    /// The operation that takes an instruction's two operands as they are.
    #[inline(always)]
    pub(super) fn binary_form(&self, opcode: Opcode) -> Option<Op> {
        direct_form(opcode).filter(|_| !self.is_guarded_division(opcode))
    }

    #[inline(always)]
    fn is_guarded_division(&self, opcode: Opcode) -> bool {
        use Opcode::{SDiv, SRem, UDiv, UMod};
        self.source.environment.has_arithmetic_poison && matches!(opcode, UDiv | UMod | SDiv | SRem)
    }

    /// `None` if the instruction has no plain form.
    #[inline]
    pub(super) fn arithmetic(&mut self, instruction: &Instruction, ty: Type) -> Result<Option<Value>> {
        use Opcode::*;
        let opcode = instruction.opcode;
        if let Some(op) = direct_form(opcode) {
            if self.is_guarded_division(opcode) {
                let operands = self.division_operands(instruction)?;
                return Ok(Some(self.b.push(op, ty, &operands)));
            }
            return self.push_ids::<2>(op, ty, instruction).map(Some);
        }
        Ok(Some(match opcode {
            FNegate => self.push_ids::<1>(Op::FNeg, ty, instruction)?,
            BitReverse => self.push_ids::<1>(Op::Intrinsic(Intrinsic::BitReverse), ty, instruction)?,
            ArithmeticFenceEXT => {
                self.push_ids::<1>(Op::Intrinsic(Intrinsic::ArithmeticFence), ty, instruction)?
            }
            FmaKHR => self.push_ids::<3>(Op::Intrinsic(Intrinsic::Fma), ty, instruction)?,
            SNegate => {
                let [value] = self.values(instruction)?;
                self.b.binary(BinaryOp::Sub, self.b.null(ty), value)
            }
            Not | LogicalNot => {
                let [value] = self.values(instruction)?;
                self.b.not(value)
            }
            ShiftLeftLogical => self.shift(BinaryOp::Shl, instruction, ty)?,
            ShiftRightLogical => self.shift(BinaryOp::LShr, instruction, ty)?,
            ShiftRightArithmetic => self.shift(BinaryOp::AShr, instruction, ty)?,
            SMod => self.signed_modulo(instruction)?,
            FMod => self.float_modulo(instruction, ty)?,
            VectorTimesScalar => {
                let [vector, scalar] = self.values(instruction)?;
                self.scale(vector, scalar)
            }
            IAddCarry | ISubBorrow | UMulExtended | SMulExtended => self.extended(instruction, ty)?,
            MatrixTimesScalar | VectorTimesMatrix | MatrixTimesVector | MatrixTimesMatrix | OuterProduct => {
                self.matrix_product(instruction, ty)?
            }
            _ => return Ok(None),
        }))
    }

    /// The amount may be of any width.
    fn shift(&mut self, op: BinaryOp, instruction: &Instruction, ty: Type) -> Result<Value> {
        let [base, amount] = self.values(instruction)?;
        let amount = match self.b.as_int(amount) {
            Some(known) if self.b.type_of(amount) != ty => self.b.int(ty, known),
            _ => self.b.zext_or_trunc(amount, ty),
        };
        Ok(self.b.add(Op::Binary(op), Flags::empty(), ty, &[base, amount]).into())
    }

    /// In LLVM, a division by zero or one that overflows is undefined behaviour. Where the module makes its result
    /// mere poison, the division is by one instead.
    fn division_operands(&mut self, instruction: &Instruction) -> Result<[Value; 2]> {
        let operands @ [_, divisor] = self.values(instruction)?;
        let b = &mut self.b;
        let ty = b.type_of(divisor);
        let known = divisor.as_const().and_then(|it| b.module.as_signed(b.module.as_splat(it)?));
        let is_safe = known.is_some_and(|known| known != 0 && known != -1);
        // A constant operation is folded, and does not run.
        if is_safe || !self.source.environment.has_arithmetic_poison || self.prologue.is_none() {
            return Ok(operands);
        }
        let [dividend, divisor] = operands.map(|operand| b.push(Op::Freeze, b.type_of(operand), &[operand]));
        let mut fails = b.icmp_int(IntPredicate::Eq, divisor, 0);
        if !matches!(instruction.opcode, Opcode::UDiv | Opcode::UMod) {
            let sign_bit = b.module.types.int_bits(ty).unwrap_or(1) - 1;
            let least = b.binary_int(BinaryOp::Shl, b.int(ty, 1), sign_bit.into());
            let is_least = b.icmp(IntPredicate::Eq, dividend, least);
            let is_minus_one = b.icmp(IntPredicate::Eq, divisor, b.signed(ty, -1));
            let overflows = b.binary(BinaryOp::And, is_least, is_minus_one);
            fails = b.binary(BinaryOp::Or, fails, overflows);
        }
        Ok([dividend, b.select(fails, b.int(ty, 1), divisor)])
    }

    /// The result has the sign of the divisor, where `srem`'s has that of the dividend.
    fn signed_modulo(&mut self, instruction: &Instruction) -> Result<Value> {
        let [dividend, divisor] = self.division_operands(instruction)?;
        let b = &mut self.b;
        let remainder = b.binary(BinaryOp::SRem, dividend, divisor);
        let signs = b.binary(BinaryOp::Xor, remainder, divisor);
        let signs_differ = b.icmp_int(IntPredicate::Slt, signs, 0);
        let is_not_zero = b.icmp_int(IntPredicate::Ne, remainder, 0);
        let needs_step = b.binary(BinaryOp::And, signs_differ, is_not_zero);
        let stepped = b.binary(BinaryOp::Add, remainder, divisor);
        Ok(b.select(needs_step, stepped, remainder))
    }

    fn float_modulo(&mut self, instruction: &Instruction, ty: Type) -> Result<Value> {
        let [dividend, divisor] = self.values(instruction)?;
        let b = &mut self.b;
        let remainder = b.binary(BinaryOp::FRem, dividend, divisor);
        let signed = b.intrinsic(Intrinsic::CopySign, ty, &[remainder, divisor]);
        let needs_step = b.fcmp(FloatPredicate::Une, remainder, signed);
        let stepped = b.binary(BinaryOp::FAdd, remainder, divisor);
        Ok(b.select(needs_step, stepped, signed))
    }

    pub(super) fn scale(&mut self, vector: Value, scalar: Value) -> Value {
        let factors = self.b.splat(scalar, self.b.type_of(vector));
        self.b.binary(BinaryOp::FMul, vector, factors)
    }

    /// Arithmetic whose result is a struct of the low bits and the high ones.
    fn extended(&mut self, instruction: &Instruction, ty: Type) -> Result<Value> {
        let [left, right] = self.values(instruction)?;
        let b = &mut self.b;
        let (types, half, opcode) = (&b.module.types, b.type_of(left), instruction.opcode);
        let fits = types.as_struct(ty).is_some_and(|pair| pair.members() == [half, half]);
        let Some(bits) = types.int_bits(half).filter(|_| fits) else {
            return Err(Error::invalid(format_args!(
                "the result of {opcode} is not a pair of its integer operands"
            )));
        };
        let op = match opcode {
            Opcode::IAddCarry => BinaryOp::Add,
            Opcode::ISubBorrow => BinaryOp::Sub,
            _ => BinaryOp::Mul,
        };
        let low = b.binary(op, left, right);
        let is_signed = opcode == Opcode::SMulExtended;
        let high = match op {
            // Few devices have 128-bit integers, but all have `mul_hi`.
            BinaryOp::Mul if bits == 64 => {
                b.opencl(if is_signed { OpenClStd::SMulHi } else { OpenClStd::UMulHi }, half, &[left, right])
            }
            BinaryOp::Mul => {
                let wide = types.shaped_like(half, types.int(2 * bits));
                let [left, right] = [left, right]
                    .map(|it| b.cast(if is_signed { CastOp::SExt } else { CastOp::ZExt }, it, wide));
                let product = b.binary(BinaryOp::Mul, left, right);
                let high = b.binary_int(BinaryOp::LShr, product, bits.into());
                b.cast(CastOp::Trunc, high, half)
            }
            _ => {
                let wrapped = b.icmp(
                    if op == BinaryOp::Add { IntPredicate::Ult } else { IntPredicate::Ugt },
                    low,
                    left,
                );
                b.cast(CastOp::ZExt, wrapped, half)
            }
        };
        Ok(b.compose(ty, &[low, high]))
    }
}
