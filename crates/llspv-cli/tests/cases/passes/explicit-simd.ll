; An explicit SIMD function is refused only where a consumer would treat it as one.
; RUN: --run-pass=explicit-simd --spirv-ext=+SPV_INTEL_vector_compute
; ERROR: an explicit SIMD function needs SPV_INTEL_vector_compute
; RUN: --run-pass=explicit-simd --spirv-ext=-all
; CHECK: define kernel void @simd()
target triple = "spir64"

define spir_kernel void @simd() "VCFunction" {
  ret void
}
