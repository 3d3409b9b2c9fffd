//! The fast-math flags that LLVM and SPIR-V both have.

use llspv_grammar::FpFastMathMode;
use llspv_ir::Flags;

/// Those that need no extension.
pub const CORE: [(Flags, FpFastMathMode); 4] = [
    (Flags::NO_NANS, FpFastMathMode::NOT_NAN),
    (Flags::NO_INFINITIES, FpFastMathMode::NOT_INF),
    (Flags::NO_SIGNED_ZEROS, FpFastMathMode::NSZ),
    (Flags::ALLOW_RECIPROCAL, FpFastMathMode::ALLOW_RECIP),
];

/// Those of `SPV_INTEL_fp_fast_math_mode` and `SPV_KHR_float_controls2`.
pub const EXTENDED: [(Flags, FpFastMathMode); 2] = [
    (Flags::ALLOW_CONTRACTION, FpFastMathMode::ALLOW_CONTRACT),
    (Flags::ALLOW_REASSOCIATION, FpFastMathMode::ALLOW_REASSOC),
];
