; RUN: --spirv-ext=+SPV_KHR_untyped_pointers
; CHECK: OpUntypedPtrAccessChainKHR
; RUN: --spirv-ext=+SPV_KHR_untyped_pointers | -r |
; EXPECT: 16
target triple = "spir64-unknown-unknown"

define spir_kernel void @test(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %third = getelementptr ptr addrspace(1), ptr addrspace(1) %in, i64 2
  %start = ptrtoint ptr addrspace(1) %in to i32
  %end = ptrtoint ptr addrspace(1) %third to i32
  %bytes = sub i32 %end, %start
  store i32 %bytes, ptr addrspace(1) %out
  ret void
}
