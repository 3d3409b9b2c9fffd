; Rusticl finds the step to be zero, and would then load the vector as 32 bytes.
; RUN: --device=rusticl
; EXPECT: 6
target triple = "spir64"

@table = internal addrspace(2) constant { i64, <4 x i64> } { i64 5, <4 x i64> <i64 6, i64 7, i64 8, i64 9> }

define spir_kernel void @test(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %vector = getelementptr inbounds { i64, <4 x i64> }, ptr addrspace(2) @table, i32 0, i32 1
  %word = load i64, ptr addrspace(1) %in
  %zero = sub i64 %word, %word
  %first = getelementptr i8, ptr addrspace(2) %vector, i64 %zero
  %byte = load i8, ptr addrspace(2) %first
  store i8 %byte, ptr addrspace(1) %out
  ret void
}
