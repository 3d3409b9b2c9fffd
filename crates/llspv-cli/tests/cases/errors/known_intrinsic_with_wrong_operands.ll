; It is no unknown intrinsic, which an option could let through.
; ERROR: `llvm.trap` cannot take these operands
; RUN:
; RUN: --spirv-allow-unknown-intrinsics=llvm.
target triple = "spir64"

declare void @llvm.trap(float)

define spir_func void @stop(float %x) {
  call void @llvm.trap(float %x)
  ret void
}
