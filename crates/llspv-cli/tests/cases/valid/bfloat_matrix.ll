; RUN: --spirv-ext=+SPV_KHR_cooperative_matrix,+SPV_KHR_bfloat16
; CHECK: OpCapability BFloat16CooperativeMatrixKHR
target triple = "spir64"

define void @take(target("spirv.CooperativeMatrixKHR", bfloat, 3, 8, 8, 0) %matrix) {
  ret void
}
