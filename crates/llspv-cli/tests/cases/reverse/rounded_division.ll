; A rounding mode comes back as a decoration, which needs its capability again on the way forward.
; RUN: --spirv-ext=+SPV_INTEL_rounded_divide_sqrt | -r --spirv-target-env=SPV-IR | --spirv-ext=+SPV_INTEL_rounded_divide_sqrt
; CHECK: OpCapability RoundedDivideSqrtINTEL
; CHECK: FPRoundingMode RTZ
target triple = "spir64"

define spir_func float @divide(float %a, float %b) strictfp {
  %q = call float @llvm.experimental.constrained.fdiv.f32(float %a, float %b, metadata !"round.towardzero", metadata !"fpexcept.ignore")
  ret float %q
}

declare float @llvm.experimental.constrained.fdiv.f32(float, float, metadata, metadata)
