; RUN: --spirv-ext=+SPV_KHR_cooperative_matrix
; ERROR: `@tiles` holds a cooperative matrix
target triple = "spir64"

@tiles = addrspace(1) global [2 x target("spirv.CooperativeMatrixKHR", float, 3, 8, 8, 2)] undef
