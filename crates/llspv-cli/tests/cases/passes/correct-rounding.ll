; A division asks to be correctly rounded, unless its flags allow less.
; RUN: --spirv-ext=+SPV_INTEL_rounded_divide_sqrt --run-pass=correct-rounding
; CHECK: %exact = fdiv float %x, %y decorate(FPRoundingMode 0)
; CHECK-NOT: %rough = *decorate

target triple = "spir64"

define void @f(float %x, float %y) {
  %exact = fdiv float %x, %y
  %rough = fdiv arcp float %x, %y
  ret void
}
