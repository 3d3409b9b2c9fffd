//! Lowers LLVM's intrinsics: to OpenCL's or SPIR-V's own instructions where those mean the same, and otherwise to
//! plain code that works for any width and vector length.
//!
//! ```text
//! %n = llvm.ctpop i32 %x        %n = OpenCL.popcount i32 %x
//! %m = llvm.umax i24 %a, %b     %c = icmp ugt i24 %a, %b
//!                               %m = select %c, i24 %a, %b
//! ```

mod bits;
mod float;
mod integer;
mod masked;
mod matrix;
mod predicates;
mod vector;

use llspv_grammar::{Extension, Opcode, OpenClStd};
use llspv_ir::{
    AddressSpace, BinaryOp, Builder, CastOp, ConstKind, Edit, Error, Flags, Inst, Intrinsic, Op, Result,
    Type, Value,
};

pub use bits::count_leading_zeros;
pub use float::fraction_bits;
pub use predicates::{lane_numbers, lanes_below};
pub use vector::{reduces_by, window};

use super::context::{Context, in_place_of};
use super::type_facts::is_native_width;

pub fn lower(cx: Context, b: &mut Builder, inst: Inst) -> Result<Edit> {
    use Intrinsic::*;
    let (Op::Intrinsic(intrinsic), ty) = (b.body[inst].op, b.body[inst].ty) else { return Ok(Edit::Keep) };
    let operands = b.operands(inst);
    let direct =
        |b: &mut Builder, opcode, operands: &[Value]| in_place_of(b, inst, Op::Spirv(opcode), ty, operands);
    let has_hints = cx.allows(Extension::KhrExpectAssume);
    let misfit = || Error::invalid(format_args!("`llvm.{}` cannot take these operands", intrinsic.name()));
    // No wildcard arm: a new intrinsic must not compile until it is placed here. If it is sent to a helper that does
    // not know it, the helper gives `None`, which is an error.
    let value = match intrinsic {
        Assume if has_hints => direct(b, Opcode::AssumeTrueKHR, &operands),
        Expect | ExpectWithProbability if has_hints && cx.is_legal(ty) => {
            direct(b, Opcode::ExpectKHR, &operands[..2])
        }
        ArithmeticFence => direct(b, Opcode::ArithmeticFenceEXT, &operands),
        Fma if cx.allows(Extension::KhrFma) => direct(b, Opcode::FmaKHR, &operands),
        BitReverse if cx.allows(Extension::KhrBitInstructions) && is_native(b, ty) => {
            direct(b, Opcode::BitReverse, &operands)
        }
        Prefetch if b.space_of(operands[0]) == AddressSpace::GLOBAL => {
            let bytes = [b.point_to(operands[0], Type::I8), b.int(b.module.size_type(), 1)];
            b.opencl(OpenClStd::Prefetch, ty, &bytes)
        }
        Trap | UbsanTrap | StackSave | StackRestore => {
            return Err(Error::bug(format_args!("`llvm.{}` outlived its pass", intrinsic.name())));
        }
        InvariantStart => b.null(ty),
        DebugTrap | DoNothing | SideEffect | Assume | NoAliasScopeDecl | InvariantEnd | Prefetch => {
            return Ok(Edit::Remove);
        }
        Expect | ExpectWithProbability | SsaCopy | LaunderInvariantGroup | StripInvariantGroup => operands[0],
        IsConstant => b.int(ty, is_manifest(b, operands[0]).into()),
        PtrMask => mask_pointer(b, operands[0], operands[1]),
        MaskedLoad | MaskedStore | MaskedGather | MaskedScatter | MaskedExpandLoad | MaskedCompressStore => {
            return masked::lower(cx, b, inst, intrinsic);
        }
        HistogramAdd | HistogramUAddSat | HistogramUMax | HistogramUMin => {
            masked::update_buckets(b, intrinsic, &operands).ok_or_else(misfit)?;
            return Ok(Edit::Remove);
        }
        FAbs | Sqrt | Floor | Ceil | Trunc | Rint | NearbyInt | Round | RoundEven | Canonicalize | Sin
        | Cos | Tan | Asin | Acos | Atan | Atan2 | Sinh | Cosh | Tanh | SinCos | SinCosPi | Exp | Exp2
        | Exp10 | Log | Log2 | Log10 | Pow | Powi | Ldexp | Frexp | Modf | CopySign | MinNum | MaxNum
        | Minimum | Maximum | MinimumNum | MaximumNum | Fma | FMulAdd | LRint | LlRint | LRound | LlRound
        | FpToSiSat | FpToUiSat | ConvertFromFp16 | ConvertToFp16 | IsFpClass => {
            float::lower(cx, b, inst, intrinsic).ok_or_else(misfit)?
        }
        Abs | SMax | SMin | UMax | UMin | SCmp | UCmp | SAddSat | UAddSat | SSubSat | USubSat | SShlSat
        | UShlSat | SMulFix | UMulFix | SMulFixSat | UMulFixSat | SDivFix | UDivFix | SDivFixSat
        | UDivFixSat | SAddWithOverflow | UAddWithOverflow | SSubWithOverflow | USubWithOverflow
        | SMulWithOverflow | UMulWithOverflow => {
            integer::lower(b, intrinsic, ty, &operands).ok_or_else(misfit)?
        }
        BitReverse | ByteSwap | CountOnes | CountLeadingZeros | CountTrailingZeros | FunnelShiftLeft
        | FunnelShiftRight | CarrylessMul | DepositBits | ExtractBits => {
            bits::lower(b, intrinsic, &operands).ok_or_else(misfit)?
        }
        ReduceAdd | ReduceMul | ReduceAnd | ReduceOr | ReduceXor | ReduceSMax | ReduceSMin | ReduceUMax
        | ReduceUMin | ReduceFMax | ReduceFMin | ReduceFMaximum | ReduceFMinimum | ReduceFAdd
        | ReduceFMul | PartialReduceAdd | PartialReduceFAdd | VectorReverse | VectorSplice
        | VectorSpliceLeft | VectorSpliceRight | VectorExtract | VectorInsert => {
            vector::lower(b, intrinsic, ty, &operands).ok_or_else(misfit)?
        }
        MaskedSDiv => predicates::divide(b, BinaryOp::SDiv, operands[0], operands[1], operands[2]),
        MaskedUDiv => predicates::divide(b, BinaryOp::UDiv, operands[0], operands[1], operands[2]),
        MaskedSRem => predicates::divide(b, BinaryOp::SRem, operands[0], operands[1], operands[2]),
        MaskedURem => predicates::divide(b, BinaryOp::URem, operands[0], operands[1], operands[2]),
        ActiveLaneMask => predicates::active_lanes(b, operands[0], operands[1], ty),
        VectorLength => predicates::vector_length(b, operands[0], operands[1]),
        CountTrailingZeroLanes => predicates::first_nonzero_lane(b, operands[0], ty),
        ExtractLastActive => predicates::last_active(b, operands[0], operands[1], operands[2]),
        VectorCompress => predicates::compress(b, operands[0], operands[1], operands[2]),
        VectorMatch => predicates::find_any(cx, b, operands[0], operands[1], operands[2])?,
        MatrixTranspose => matrix::transpose(b, &operands),
        MatrixMultiply => matrix::multiply(cx, b, inst)?,
        // They have a pass of their own.
        LifetimeStart | LifetimeEnd => return Ok(Edit::Keep),
    };
    Ok(Edit::replace_or_remove(ty, value))
}

/// `op` on two values, where `op` is a binary operation or an intrinsic of the min, max or saturating kind.
pub fn combine(b: &mut Builder, op: Op, left: Value, right: Value) -> Value {
    let ty = b.type_of(left);
    let expanded = match op {
        Op::Intrinsic(intrinsic) => float::extreme(b, intrinsic, Flags::empty(), left, right)
            .or_else(|| integer::lower(b, intrinsic, ty, &[left, right])),
        _ => None,
    };
    expanded.unwrap_or_else(|| b.push(op, ty, &[left, right]))
}

/// The width of an integer or float, or of a vector's lanes.
fn width(b: &Builder, value: Value) -> u64 {
    b.module.bits_of(b.module.types.scalar(b.type_of(value)))
}

/// Whether OpenCL's integer instructions take lanes like those of `ty`.
fn is_native(b: &Builder, ty: Type) -> bool {
    b.module.types.int_bits(ty).is_some_and(is_native_width)
}

/// `ty` with lanes that are integers of `bits` bits.
fn with_width(b: &Builder, ty: Type, bits: u64) -> Type {
    b.module.types.shaped_like(ty, b.module.types.int(bits as u32))
}

/// Whether `llvm.is.constant` holds: LLVM counts numbers and null, but not the address of a global.
fn is_manifest(b: &Builder, value: Value) -> bool {
    use ConstKind::{Float, Int, Null, Wide};
    value
        .as_const()
        .is_some_and(|it| matches!(b.module.constant(it).kind, Int(_) | Float(_) | Wide(_) | Null))
}

/// Subtracts the bits that the mask clears with a `getelementptr`, which keeps the provenance of the pointer.
fn mask_pointer(b: &mut Builder, pointer: Value, mask: Value) -> Value {
    let size = b.module.types.shaped_like(b.type_of(mask), b.module.size_type());
    let (address, mask) = (b.cast(CastOp::PtrToInt, pointer, size), b.zext_or_trunc(mask, size));
    let masked = b.binary(BinaryOp::And, address, mask);
    let step = b.binary(BinaryOp::Sub, masked, address);
    b.push(Op::Gep { source: Type::I8 }, b.type_of(pointer), &[pointer, step])
}
