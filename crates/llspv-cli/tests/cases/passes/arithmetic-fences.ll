; A fence becomes a volatile variable, and no operation may be reassociated any more.
; RUN: --run-pass=arithmetic-fences
; CHECK: %sum = fadd nnan
; CHECK: store volatile
; CHECK: load volatile
; CHECK-NOT: llvm.arithmetic.fence float
; CHECK-NOT: reassoc

target triple = "spir64"

define float @f(float %a) {
  %sum = fadd fast float %a, 1.0
  %kept = call float @llvm.arithmetic.fence.f32(float %sum)
  ret float %kept
}

declare float @llvm.arithmetic.fence.f32(float)
