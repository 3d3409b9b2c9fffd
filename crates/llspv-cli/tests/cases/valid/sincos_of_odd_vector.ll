; RUN: --spirv-ext=+SPV_EXT_long_vector
; ERROR: llvm.fpbuiltin.sincos
target triple = "spir64"

declare void @llvm.fpbuiltin.sincos.v5f32(<5 x float>, ptr, ptr)

define void @both(<5 x float> %angle, ptr %sine, ptr %cosine) {
  call void @llvm.fpbuiltin.sincos.v5f32(<5 x float> %angle, ptr %sine, ptr %cosine)
  ret void
}
