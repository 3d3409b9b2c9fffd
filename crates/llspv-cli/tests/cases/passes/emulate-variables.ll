; The variables move to a buffer, and a new kernel stores the first value that is not zero.
; RUN: --run-pass=emulate-variables --device=rusticl --for-layer
; CHECK: kernel void @test(ptr(1) %in, ptr(1) %out, ptr(1) %variables)
; CHECK: getelementptr(i8) ptr(1) %variables, i64 8
; CHECK: kernel void @__llspv_variables_0(ptr(1) %variables)
; CHECK: memcpy %*, @count.first, i64 4
; CHECK-NOT: @table
target triple = "spir64"

@count = addrspace(1) global i32 5
@table = addrspace(1) global [2 x i64] zeroinitializer

define spir_kernel void @test(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %old = load i32, ptr addrspace(1) @count
  store i32 %old, ptr addrspace(1) %out
  store i32 7, ptr addrspace(1) @count
  store i64 9, ptr addrspace(1) @table
  ret void
}
