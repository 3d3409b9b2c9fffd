; CHECK: OpDecorate %all FPFastMathMode Fast
; RUN:
; CHECK: OpDecorate %some FPFastMathMode NotNaN|NSZ
; CHECK-NOT: AllowContract
; RUN: --spirv-ext=+SPV_INTEL_fp_fast_math_mode
; CHECK: OpDecorate %some FPFastMathMode NotNaN|NSZ|AllowContract
target triple = "spir64-unknown-unknown"

define spir_func float @f(float %a) {
  %all = fadd fast float %a, 1.0
  %some = fmul nnan nsz contract float %all, %a
  ret float %some
}
