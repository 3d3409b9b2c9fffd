; This is how a cooperative matrix is written for LLVM 16.
; RUN: --spirv-ext=+SPV_KHR_cooperative_matrix
; ERROR: OpCooperativeMatrixLoadKHR needs the type of its matrix
target triple = "spir64"

declare spir_func ptr addrspace(1) @__spirv_CooperativeMatrixLoadKHR(ptr addrspace(1), i32, i64)

define spir_kernel void @test(ptr addrspace(1) %in) {
  %matrix = call spir_func ptr addrspace(1) @__spirv_CooperativeMatrixLoadKHR(ptr addrspace(1) %in, i32 0, i64 8)
  ret void
}
