; ERROR: only an intrinsic's name may start with `llvm.`
target triple = "spir64"

define spir_kernel void @llvm.mine() {
  ret void
}
