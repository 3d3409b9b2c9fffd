; RUN: --spirv-ext=+SPV_INTEL_fp_max_error
; CHECK: OpDecorate %y FPMaxErrorDecorationINTEL 2.5
; CHECK: %y = OpExtInst %float * rsqrt %x
; CHECK: OpExtInst %float * sincos %y %cosine
target triple = "spir64"

define spir_func void @f(float %x, ptr %sine, ptr %cosine) {
  %y = call float @llvm.fpbuiltin.rsqrt.f32(float %x) "fpbuiltin-max-error"="2.5"
  call void @llvm.fpbuiltin.sincos.f32(float %y, ptr %sine, ptr %cosine)
  ret void
}

declare float @llvm.fpbuiltin.rsqrt.f32(float)
declare void @llvm.fpbuiltin.sincos.f32(float, ptr, ptr)
