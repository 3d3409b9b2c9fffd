; The layout gives an `i32` eight bytes, of which an atomic touches four.
; EXPECT: 0 0 7 0 5
target datalayout = "e-i32:64-i64:64"
target triple = "spir64"

define spir_kernel void @test(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %second = getelementptr i32, ptr addrspace(1) %out, i64 1
  %third = getelementptr i32, ptr addrspace(1) %out, i64 2
  store i32 5, ptr addrspace(1) %second
  %old = atomicrmw add ptr addrspace(1) %second, i32 2 syncscope("device") monotonic
  store i32 %old, ptr addrspace(1) %third
  ret void
}
