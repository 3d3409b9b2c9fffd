; Arithmetic on `bfloat` is done in `float`.
; RUN: --spirv-ext=+SPV_KHR_bfloat16 --run-pass=bfloat-arithmetic
; CHECK: fpext float %x
; CHECK: fadd float
; CHECK: fptrunc bfloat
; CHECK-NOT: fadd bfloat

target triple = "spir64"

define bfloat @f(bfloat %x, bfloat %y) {
  %sum = fadd bfloat %x, %y
  ret bfloat %sum
}
