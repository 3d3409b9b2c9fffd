; No builtin returns what has no size, so this stays an import.
; RUN: --only-kernels
; ERROR: ndrange_1D
target triple = "spir64"

%range = type opaque

define spir_kernel void @test() {
  %place = alloca [10 x i64]
  call spir_func void @_Z10ndrange_1Dm(ptr sret(%range) %place, i64 2)
  ret void
}

declare spir_func void @_Z10ndrange_1Dm(ptr sret(%range), i64)
