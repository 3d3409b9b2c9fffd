; A size and an offset that are written as addresses, with a constant and with instructions.
; RUN: --run-pass=null-addresses --device=rusticl
; CHECK-NOT: ptrtoint
; RUN: --device=rusticl
; EXPECT: 16 8
; ON: rusticl (the profile is its own)
target triple = "spir64"

%pair = type { i8, i64 }

define spir_kernel void @test(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  store i32 ptrtoint (ptr getelementptr (%pair, ptr null, i32 1) to i32), ptr addrspace(1) %out
  %member = getelementptr %pair, ptr null, i32 0, i32 1
  %offset = ptrtoint ptr %member to i32
  %next = getelementptr i32, ptr addrspace(1) %out, i32 1
  store i32 %offset, ptr addrspace(1) %next
  ret void
}
