; RUN: --spirv-ext=+SPV_INTEL_function_pointers
; ERROR: the intrinsic `@llvm.trap` has no address
target triple = "spir64"

declare void @llvm.trap()

define spir_func void @keep(ptr %slot) {
  store ptr @llvm.trap, ptr %slot
  ret void
}
