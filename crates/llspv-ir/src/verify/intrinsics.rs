//! Checks the types of an intrinsic's operands and result.

use super::operations::{Operation, is_lane_of, is_mask_for};
use crate::Intrinsic::{self, *};
use crate::Type;

impl Operation<'_> {
    /// Whether the operands, which are as many as they should be, and the result fit `intrinsic`.
    pub fn fits(self, intrinsic: Intrinsic) -> bool {
        let (result, operands, types) = (self.result, self.types, &self.module.types);
        let first = operands.first().copied().unwrap_or(Type::VOID);
        let (ints, floats) = (Type::has_ints, Type::has_floats);
        let like_result = |count: usize| operands[..count].iter().all(|&ty| types.agree(ty, result));
        let uniform = like_result(operands.len());
        let same_shape = |a, b| types.lanes(a) == types.lanes(b);
        let number = |index: usize| self.module.as_int(self.operands[index].as_const()?);
        let is_number = |index| number(index).is_some();
        // A vector of numbers like the result's, with as many rows and columns as two operands say.
        let is_matrix = |ty: Type, rows, columns| {
            let size =
                number(rows).zip(number(columns)).and_then(|(rows, columns)| rows.checked_mul(columns));
            (ints(ty) || floats(ty))
                && is_lane_of(self.module, types.scalar(result), ty)
                && types.lanes(ty).map(u64::from) == size
        };
        let is_void = result == Type::VOID;
        // A masked access: the lanes, where they are, and which of them take part.
        let masked = |lanes, address: Type, is_scattered: bool, mask| {
            let addresses = if is_scattered { types.lanes(lanes) } else { None };
            lanes.is_vector()
                && address.has_pointers()
                && types.lanes(address) == addresses
                && is_mask_for(self.module, mask, lanes)
        };
        match intrinsic {
            Trap | DebugTrap | DoNothing | SideEffect | UbsanTrap | NoAliasScopeDecl | InvariantEnd => {
                is_void
            }
            Assume => is_void && first == Type::BOOL,
            StackSave | InvariantStart => types.is_pointer(result),
            StackRestore | LifetimeStart | LifetimeEnd | Prefetch => is_void && types.is_pointer(first),
            SsaCopy | LaunderInvariantGroup | StripInvariantGroup => uniform,
            IsConstant => result == Type::BOOL,
            ByteSwap => uniform && types.int_bits(result).is_some_and(|bits| bits % 16 == 0),
            BitReverse | CountOnes | SMax | SMin | UMax | UMin | SAddSat | UAddSat | SSubSat | USubSat
            | SShlSat | UShlSat | CarrylessMul | DepositBits | ExtractBits | Expect | FunnelShiftLeft
            | FunnelShiftRight => uniform && ints(result),
            Abs | CountLeadingZeros | CountTrailingZeros => {
                like_result(1) && ints(result) && operands[1] == Type::BOOL
            }
            ExpectWithProbability => like_result(2) && ints(result),
            SMulFix | UMulFix | SMulFixSat | UMulFixSat | SDivFix | UDivFix | SDivFixSat | UDivFixSat => {
                like_result(2) && ints(result) && is_number(2)
            }
            FAbs | Sqrt | Floor | Ceil | Trunc | Rint | NearbyInt | Round | RoundEven | Canonicalize
            | Sin | Cos | Tan | Asin | Acos | Atan | Sinh | Cosh | Tanh | Exp | Exp2 | Exp10 | Log | Log2
            | Log10 | ArithmeticFence | Pow | Atan2 | CopySign | MinNum | MaxNum | Minimum | Maximum
            | MinimumNum | MaximumNum | Fma | FMulAdd => uniform && floats(result),
            Powi => like_result(1) && floats(result) && ints(operands[1]),
            Ldexp => like_result(1) && floats(result) && ints(operands[1]) && same_shape(result, operands[1]),
            ConvertFromFp16 => first == Type::I16 && floats(result) && same_shape(first, result),
            ConvertToFp16 => result == Type::I16 && floats(first) && same_shape(first, result),
            LRint | LlRint | LRound | LlRound | FpToSiSat | FpToUiSat => {
                floats(first) && ints(result) && same_shape(first, result)
            }
            SCmp | UCmp => {
                ints(first)
                    && operands[1] == first
                    && types.int_bits(result) >= Some(2)
                    && same_shape(first, result)
            }
            IsFpClass => floats(first) && is_number(1) && is_mask_for(self.module, result, first),
            PtrMask => {
                like_result(1) && first.has_pointers() && ints(operands[1]) && same_shape(first, operands[1])
            }
            SinCos | SinCosPi | Modf => floats(first) && *self.result_members() == [first, first],
            Frexp => matches!(*self.result_members(),
                [fraction, exponent] if fraction == first && floats(first) && ints(exponent) && same_shape(first, exponent)),
            SAddWithOverflow | UAddWithOverflow | SSubWithOverflow | USubWithOverflow | SMulWithOverflow
            | UMulWithOverflow => matches!(*self.result_members(),
                [value, flag] if ints(value) && *operands == [value, value] && is_mask_for(self.module, flag, value)),
            ReduceAdd | ReduceMul | ReduceAnd | ReduceOr | ReduceXor | ReduceSMax | ReduceSMin
            | ReduceUMax | ReduceUMin => ints(result) && is_lane_of(self.module, result, first),
            ReduceFMax | ReduceFMin | ReduceFMaximum | ReduceFMinimum => {
                floats(result) && is_lane_of(self.module, result, first)
            }
            ReduceFAdd | ReduceFMul => {
                floats(result) && like_result(1) && is_lane_of(self.module, result, operands[1])
            }
            VectorReverse => uniform && result.is_vector(),
            VectorSplice => like_result(2) && result.is_vector() && is_number(2),
            VectorSpliceLeft | VectorSpliceRight => {
                like_result(2) && result.is_vector() && operands[2] == Type::I32
            }
            PartialReduceAdd | PartialReduceFAdd => {
                let lanes = types.lanes(result).zip(types.lanes(operands[1]));
                like_result(1)
                    && if intrinsic == PartialReduceAdd { ints(result) } else { floats(result) }
                    && is_lane_of(self.module, types.scalar(result), operands[1])
                    && lanes.is_some_and(|(few, many)| many % few == 0)
            }
            VectorCompress => {
                like_result(1)
                    && result.is_vector()
                    && is_mask_for(self.module, operands[1], result)
                    && types.agree(operands[2], result)
            }
            ExtractLastActive => {
                is_lane_of(self.module, result, first)
                    && is_mask_for(self.module, operands[1], first)
                    && types.agree(operands[2], result)
            }
            CountTrailingZeroLanes => {
                result.is_scalar_int() && first.is_vector() && ints(first) && operands[1] == Type::BOOL
            }
            VectorMatch => {
                first.is_vector()
                    && ints(first)
                    && is_lane_of(self.module, types.scalar(first), operands[1])
                    && is_mask_for(self.module, result, first)
                    && operands[2] == result
            }
            ActiveLaneMask => {
                is_lane_of(self.module, Type::BOOL, result) && first.is_scalar_int() && operands[1] == first
            }
            VectorLength => result == Type::I32 && first.is_scalar_int() && is_number(1) && is_number(2),
            MatrixTranspose => like_result(1) && is_matrix(result, 1, 2),
            MatrixMultiply => {
                is_matrix(first, 2, 3) && is_matrix(operands[1], 3, 4) && is_matrix(result, 2, 4)
            }
            MaskedSDiv | MaskedUDiv | MaskedSRem | MaskedURem => {
                like_result(2) && ints(result) && is_mask_for(self.module, operands[2], result)
            }
            HistogramAdd | HistogramUAddSat | HistogramUMax | HistogramUMin => {
                is_void && masked(first, first, true, operands[2]) && operands[1].is_scalar_int()
            }
            VectorExtract => {
                result.is_vector() && is_lane_of(self.module, types.scalar(result), first) && is_number(1)
            }
            VectorInsert => {
                like_result(1)
                    && result.is_vector()
                    && is_lane_of(self.module, types.scalar(result), operands[1])
                    && is_number(2)
            }
            MaskedLoad | MaskedGather => {
                masked(result, first, intrinsic == MaskedGather, operands[2])
                    && is_number(1)
                    && types.agree(operands[3], result)
            }
            MaskedStore | MaskedScatter => {
                is_void && masked(first, operands[1], intrinsic == MaskedScatter, operands[3]) && is_number(2)
            }
            MaskedExpandLoad => masked(result, first, false, operands[1]) && types.agree(operands[2], result),
            MaskedCompressStore => is_void && masked(first, operands[1], false, operands[2]),
        }
    }
}
