; The load that never runs crashes the compiler of Rusticl, if no variable is in private memory.
; RUN: --run-pass=private-memory --device=rusticl
; CHECK: store volatile
; RUN: --run-pass=private-memory --device=pocl
; CHECK-NOT: store volatile
; RUN: --device=rusticl
; EXPECT: 0x9e3779b1
target triple = "spir64"

define spir_kernel void @test(ptr addrspace(1) %in, ptr addrspace(1) %out) {
entry:
  %bits = load volatile i64, ptr addrspace(1) %in
  %never = icmp eq i64 %bits, 0
  br i1 %never, label %private, label %global
private:
  %pointer = inttoptr i64 %bits to ptr
  %unknown = load i32, ptr %pointer
  br label %done
global:
  %first = trunc i64 %bits to i32
  br label %done
done:
  %value = phi i32 [ %unknown, %private ], [ %first, %global ]
  store i32 %value, ptr addrspace(1) %out
  ret void
}
