//! The LLVM intrinsics that are operations of the IR.
//!
//! Operands are LLVM's, in the form noted beside an entry where releases differ. Any other `llvm.*`
//! function stays a call.

use bstr::ByteSlice;

/// The name of an `llvm.*` function without that prefix and without the types after it: `sadd.sat` of
/// `llvm.sadd.sat.v4i32`.
pub fn intrinsic_stem(function: &[u8]) -> Option<&str> {
    let name = function.strip_prefix(b"llvm.")?;
    let end = name.find_iter(".").find(|&dot| starts_with_type(&name[dot + 1..])).unwrap_or(name.len());
    name[..end].to_str().ok()
}

/// Whether `text` starts as a type in an intrinsic's name does: `i32`, `v4f32`, `p1`, `sl_i32s`.
fn starts_with_type(text: &[u8]) -> bool {
    let (letters, rest) = text.split_at(text.iter().take_while(|byte| byte.is_ascii_lowercase()).count());
    match rest.first() {
        Some(b'0'..=b'9') => matches!(letters, b"i" | b"b" | b"f" | b"bf" | b"ppcf" | b"v" | b"p" | b"a"),
        Some(b'_') => matches!(letters, b"s" | b"sl"),
        _ => letters == b"tspirv",
    }
}

/// A type that an overloaded intrinsic's name ends in.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Overload {
    Result,
    /// A member of a struct result.
    ResultMember(u8),
    Operand(u8),
}

macro_rules! intrinsics {
    ($($arity:literal operands, $overloads:tt { $($(#[$doc:meta])* $variant:ident = $name:literal),+ $(,)? })+) => {
        #[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
        pub enum Intrinsic { $($($(#[$doc])* $variant,)+)+ }

        impl Intrinsic {
            /// The name, without `llvm.` before it or types after it.
            pub fn name(self) -> &'static str {
                match self { $($(Self::$variant => $name,)+)+ }
            }

            pub fn operand_count(self) -> usize {
                match self { $($(Self::$variant)|+ => $arity,)+ }
            }

            /// The types that follow the name.
            pub fn overloads(self) -> &'static [Overload] {
                use Overload::*;
                match self { $($(Self::$variant)|+ => &$overloads,)+ }
            }

            /// The intrinsic with exactly this [`name`](Self::name).
            pub fn from_name(name: &str) -> Option<Self> {
                match name { $($($name => Some(Self::$variant),)+)+ _ => None }
            }
        }
    };
}

intrinsics! {
    0 operands, [] { Trap = "trap", DebugTrap = "debugtrap", DoNothing = "donothing", SideEffect = "sideeffect" }
    1 operands, [] { UbsanTrap = "ubsantrap", Assume = "assume", NoAliasScopeDecl = "experimental.noalias.scope.decl" }
    0 operands, [Result] { StackSave = "stacksave" }
    1 operands, [Result] {
        BitReverse = "bitreverse", ByteSwap = "bswap", CountOnes = "ctpop",
        FAbs = "fabs", Sqrt = "sqrt", Floor = "floor", Ceil = "ceil", Trunc = "trunc", Rint = "rint",
        NearbyInt = "nearbyint", Round = "round", RoundEven = "roundeven", Canonicalize = "canonicalize",
        Sin = "sin", Cos = "cos", Tan = "tan", Asin = "asin", Acos = "acos", Atan = "atan",
        Sinh = "sinh", Cosh = "cosh", Tanh = "tanh", Exp = "exp", Exp2 = "exp2", Exp10 = "exp10",
        Log = "log", Log2 = "log2", Log10 = "log10", ArithmeticFence = "arithmetic.fence",
        SsaCopy = "ssa.copy", LaunderInvariantGroup = "launder.invariant.group",
        StripInvariantGroup = "strip.invariant.group", VectorReverse = "vector.reverse",
        ConvertFromFp16 = "convert.from.fp16",
    }
    2 operands, [Result] {
        Abs = "abs", CountLeadingZeros = "ctlz", CountTrailingZeros = "cttz",
        SMax = "smax", SMin = "smin", UMax = "umax", UMin = "umin",
        SAddSat = "sadd.sat", UAddSat = "uadd.sat", SSubSat = "ssub.sat", USubSat = "usub.sat",
        SShlSat = "sshl.sat", UShlSat = "ushl.sat", CarrylessMul = "clmul",
        DepositBits = "pdep", ExtractBits = "pext",
        Pow = "pow", Atan2 = "atan2", CopySign = "copysign", MinNum = "minnum", MaxNum = "maxnum",
        Minimum = "minimum", Maximum = "maximum", MinimumNum = "minimumnum", MaximumNum = "maximumnum",
        Expect = "expect",
    }
    3 operands, [Result] {
        FunnelShiftLeft = "fshl", FunnelShiftRight = "fshr", Fma = "fma", FMulAdd = "fmuladd",
        ExpectWithProbability = "expect.with.probability", VectorSplice = "vector.splice",
        SMulFix = "smul.fix", UMulFix = "umul.fix", SMulFixSat = "smul.fix.sat", UMulFixSat = "umul.fix.sat",
        SDivFix = "sdiv.fix", UDivFix = "udiv.fix", SDivFixSat = "sdiv.fix.sat", UDivFixSat = "udiv.fix.sat",
        MaskedSDiv = "masked.sdiv", MaskedUDiv = "masked.udiv", MaskedSRem = "masked.srem", MaskedURem = "masked.urem",
        VectorSpliceLeft = "vector.splice.left", VectorSpliceRight = "vector.splice.right",
        VectorCompress = "experimental.vector.compress", MatrixTranspose = "matrix.transpose",
    }
    1 operands, [Operand(0)] {
        ReduceAdd = "vector.reduce.add", ReduceMul = "vector.reduce.mul", ReduceAnd = "vector.reduce.and",
        ReduceOr = "vector.reduce.or", ReduceXor = "vector.reduce.xor", ReduceSMax = "vector.reduce.smax",
        ReduceSMin = "vector.reduce.smin", ReduceUMax = "vector.reduce.umax", ReduceUMin = "vector.reduce.umin",
        ReduceFMax = "vector.reduce.fmax", ReduceFMin = "vector.reduce.fmin",
        ReduceFMaximum = "vector.reduce.fmaximum", ReduceFMinimum = "vector.reduce.fminimum",
        SinCos = "sincos", SinCosPi = "sincospi", Modf = "modf", IsConstant = "is.constant",
        StackRestore = "stackrestore", ConvertToFp16 = "convert.to.fp16",
        /// `[pointer]`, without the size that releases before 22 pass.
        LifetimeStart = "lifetime.start",
        /// `[pointer]`
        LifetimeEnd = "lifetime.end",
    }
    2 operands, [Operand(0)] {
        SAddWithOverflow = "sadd.with.overflow", UAddWithOverflow = "uadd.with.overflow",
        SSubWithOverflow = "ssub.with.overflow", USubWithOverflow = "usub.with.overflow",
        SMulWithOverflow = "smul.with.overflow", UMulWithOverflow = "umul.with.overflow",
        IsFpClass = "is.fpclass",
    }
    4 operands, [Operand(0)] { Prefetch = "prefetch" }
    2 operands, [Operand(1)] {
        ReduceFAdd = "vector.reduce.fadd", ReduceFMul = "vector.reduce.fmul", InvariantStart = "invariant.start",
    }
    3 operands, [Operand(2)] { InvariantEnd = "invariant.end" }
    1 operands, [ResultMember(0), ResultMember(1)] { Frexp = "frexp" }
    1 operands, [Result, Operand(0)] {
        LRint = "lrint", LlRint = "llrint", LRound = "lround", LlRound = "llround",
        FpToSiSat = "fptosi.sat", FpToUiSat = "fptoui.sat",
    }
    2 operands, [Result, Operand(0)] {
        SCmp = "scmp", UCmp = "ucmp", VectorExtract = "vector.extract",
        CountTrailingZeroLanes = "experimental.cttz.elts", ActiveLaneMask = "get.active.lane.mask",
    }
    2 operands, [Result, Operand(1)] {
        Powi = "powi", Ldexp = "ldexp", PtrMask = "ptrmask",
        PartialReduceAdd = "vector.partial.reduce.add", PartialReduceFAdd = "vector.partial.reduce.fadd",
    }
    3 operands, [Result, Operand(1)] { VectorInsert = "vector.insert" }
    4 operands, [Result, Operand(0)] {
        /// `[pointer, i32 alignment, mask, passed through]`, as releases before 22 have it.
        MaskedLoad = "masked.load",
        /// `[pointers, i32 alignment, mask, passed through]`
        MaskedGather = "masked.gather",
    }
    4 operands, [Operand(0), Operand(1)] {
        /// `[value, pointer, i32 alignment, mask]`
        MaskedStore = "masked.store",
        /// `[value, pointers, i32 alignment, mask]`
        MaskedScatter = "masked.scatter",
    }
    3 operands, [Operand(2)] { MaskedExpandLoad = "masked.expandload" }
    3 operands, [Operand(0)] {
        MaskedCompressStore = "masked.compressstore", VectorLength = "experimental.get.vector.length",
        ExtractLastActive = "experimental.vector.extract.last.active",
    }
    3 operands, [Operand(0), Operand(1)] {
        VectorMatch = "experimental.vector.match",
        HistogramAdd = "experimental.vector.histogram.add", HistogramUAddSat = "experimental.vector.histogram.uadd.sat",
        HistogramUMax = "experimental.vector.histogram.umax", HistogramUMin = "experimental.vector.histogram.umin",
    }
    5 operands, [Result, Operand(0), Operand(1)] { MatrixMultiply = "matrix.multiply" }
}
