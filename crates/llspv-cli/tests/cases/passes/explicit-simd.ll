; Without the extension, an explicit SIMD function is an ordinary one.
; RUN: --run-pass=explicit-simd --spirv-ext=+SPV_INTEL_vector_compute
; CHECK: @simd()*VectorComputeFunctionINTEL
; RUN: --run-pass=explicit-simd --spirv-ext=-all
; CHECK: define kernel void @simd()
; CHECK-NOT: VectorCompute
target triple = "spir64"

define spir_kernel void @simd() "VCFunction" {
  ret void
}
