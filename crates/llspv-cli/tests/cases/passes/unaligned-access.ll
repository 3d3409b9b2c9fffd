; Each piece is as wide as its alignment allows.
; RUN: --run-pass=unaligned-access --device=rusticl
; CHECK: load i16
; CHECK: load i16
; CHECK: load float
; CHECK: load float
; CHECK: load i64
; CHECK-NOT: load i32
; CHECK-NOT: load <2 x float>
; CHECK-NOT: memcpy
target triple = "spir64"

define spir_func void @f(ptr addrspace(3) %p, ptr %q) {
  %word = load i32, ptr addrspace(3) %p, align 2
  %pair = load <2 x float>, ptr addrspace(3) %p, align 4
  %aligned = load i64, ptr addrspace(3) %p, align 8
  call void @llvm.memcpy.p0.p3.i64(ptr %q, ptr addrspace(3) %p, i64 16, i1 false)
  ret void
}
