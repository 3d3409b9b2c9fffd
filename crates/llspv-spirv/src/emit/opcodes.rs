//! The opcodes of operations that take the same operands in LLVM and in SPIR-V.

use llspv_grammar::Opcode;
use llspv_ir::{AddressSpace, BinaryOp, CastOp, Flags, FloatPredicate, IntPredicate, Module, Op, Type};

use super::EmitOptions;

/// The opcode for `op` with a first operand of type `first`; `None` if it has none, or other operands.
#[inline]
pub fn of_plain(module: &Module, op: Op, first: Type, result: Type) -> Option<Opcode> {
    let on_booleans = || module.types.scalar(first) == Type::BOOL;
    Some(match op {
        Op::ICmp(IntPredicate::Ne) if on_booleans() => Opcode::LogicalNotEqual,
        Op::ICmp(IntPredicate::Eq) if on_booleans() => Opcode::LogicalEqual,
        Op::Binary(op) => binary(op, on_booleans),
        Op::ICmp(predicate) => module.types.int_bits(first).map(|_| integer_comparison(predicate))?,
        Op::FCmp(predicate) => float_comparison(predicate)?,
        Op::Cast(op) => cast(op, || module.types.space(result)),
        Op::FNeg => Opcode::FNegate,
        Op::Phi => Opcode::Phi,
        _ => return None,
    })
}

pub fn access_chain(flags: Flags, options: &EmitOptions) -> Opcode {
    match (options.has_untyped_pointers(), flags.contains(Flags::IN_BOUNDS)) {
        (false, false) => Opcode::PtrAccessChain,
        (false, true) => Opcode::InBoundsPtrAccessChain,
        (true, false) => Opcode::UntypedPtrAccessChainKHR,
        (true, true) => Opcode::UntypedInBoundsPtrAccessChainKHR,
    }
}

/// The Base Type of an untyped access chain. It may not be a pointer, but an array of one has the same stride.
pub fn base_type(module: &Module, source: Type) -> Type {
    if module.types.is_pointer(source) { module.types.array(source, 1) } else { source }
}

#[inline]
pub fn binary(op: BinaryOp, on_booleans: impl Fn() -> bool) -> Opcode {
    match op {
        BinaryOp::And if on_booleans() => Opcode::LogicalAnd,
        BinaryOp::Or if on_booleans() => Opcode::LogicalOr,
        BinaryOp::Xor if on_booleans() => Opcode::LogicalNotEqual,
        BinaryOp::Add => Opcode::IAdd,
        BinaryOp::Sub => Opcode::ISub,
        BinaryOp::Mul => Opcode::IMul,
        BinaryOp::UDiv => Opcode::UDiv,
        BinaryOp::SDiv => Opcode::SDiv,
        BinaryOp::URem => Opcode::UMod,
        BinaryOp::SRem => Opcode::SRem,
        BinaryOp::Shl => Opcode::ShiftLeftLogical,
        BinaryOp::LShr => Opcode::ShiftRightLogical,
        BinaryOp::AShr => Opcode::ShiftRightArithmetic,
        BinaryOp::And => Opcode::BitwiseAnd,
        BinaryOp::Or => Opcode::BitwiseOr,
        BinaryOp::Xor => Opcode::BitwiseXor,
        BinaryOp::FAdd => Opcode::FAdd,
        BinaryOp::FSub => Opcode::FSub,
        BinaryOp::FMul => Opcode::FMul,
        BinaryOp::FDiv => Opcode::FDiv,
        BinaryOp::FRem => Opcode::FRem,
    }
}

pub fn integer_comparison(predicate: IntPredicate) -> Opcode {
    match predicate {
        IntPredicate::Eq => Opcode::IEqual,
        IntPredicate::Ne => Opcode::INotEqual,
        IntPredicate::Ugt => Opcode::UGreaterThan,
        IntPredicate::Uge => Opcode::UGreaterThanEqual,
        IntPredicate::Ult => Opcode::ULessThan,
        IntPredicate::Ule => Opcode::ULessThanEqual,
        IntPredicate::Sgt => Opcode::SGreaterThan,
        IntPredicate::Sge => Opcode::SGreaterThanEqual,
        IntPredicate::Slt => Opcode::SLessThan,
        IntPredicate::Sle => Opcode::SLessThanEqual,
    }
}

fn float_comparison(predicate: FloatPredicate) -> Option<Opcode> {
    Some(match predicate {
        FloatPredicate::False | FloatPredicate::True => return None,
        FloatPredicate::Oeq => Opcode::FOrdEqual,
        FloatPredicate::Ogt => Opcode::FOrdGreaterThan,
        FloatPredicate::Oge => Opcode::FOrdGreaterThanEqual,
        FloatPredicate::Olt => Opcode::FOrdLessThan,
        FloatPredicate::Ole => Opcode::FOrdLessThanEqual,
        FloatPredicate::One => Opcode::FOrdNotEqual,
        FloatPredicate::Ord => Opcode::Ordered,
        FloatPredicate::Uno => Opcode::Unordered,
        FloatPredicate::Ueq => Opcode::FUnordEqual,
        FloatPredicate::Ugt => Opcode::FUnordGreaterThan,
        FloatPredicate::Uge => Opcode::FUnordGreaterThanEqual,
        FloatPredicate::Ult => Opcode::FUnordLessThan,
        FloatPredicate::Ule => Opcode::FUnordLessThanEqual,
        FloatPredicate::Une => Opcode::FUnordNotEqual,
    })
}

#[inline]
pub fn cast(op: CastOp, to: impl FnOnce() -> Option<AddressSpace>) -> Opcode {
    match op {
        CastOp::Trunc | CastOp::ZExt => Opcode::UConvert,
        CastOp::SExt => Opcode::SConvert,
        CastOp::FpToUi => Opcode::ConvertFToU,
        CastOp::FpToSi => Opcode::ConvertFToS,
        CastOp::UiToFp => Opcode::ConvertUToF,
        CastOp::SiToFp => Opcode::ConvertSToF,
        CastOp::FpTrunc | CastOp::FpExt => Opcode::FConvert,
        CastOp::PtrToInt => Opcode::ConvertPtrToU,
        CastOp::IntToPtr => Opcode::ConvertUToPtr,
        CastOp::Bitcast => Opcode::Bitcast,
        CastOp::AddrSpaceCast if to() == Some(AddressSpace::GENERIC) => Opcode::PtrCastToGeneric,
        CastOp::AddrSpaceCast => Opcode::GenericCastToPtr,
    }
}
