; The optimiser keeps a load from null in any address space but the first.
; RUN: --run-pass=null-loads --device=rusticl
; CHECK-NOT: %lost
; RUN: --device=rusticl
; EXPECT: 7
; ON: rusticl (the profile is its own)
target triple = "spir64"

define spir_kernel void @test(ptr addrspace(1) %in, ptr addrspace(1) %out) {
entry:
  %word = load i32, ptr addrspace(1) %in
  %is_zero = icmp eq i32 %word, 0
  br i1 %is_zero, label %never, label %done

never:
  %lost = load i32, ptr addrspace(4) null
  br label %done

done:
  %result = phi i32 [ 7, %entry ], [ %lost, %never ]
  store i32 %result, ptr addrspace(1) %out
  ret void
}
