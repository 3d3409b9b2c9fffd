; No optimiser untangles this cycle. As it stands, it hangs Rusticl and, after a barrier, crashes PoCL.
; RUN: --device=pocl
; EXPECT: 4 5
; ON: pocl (the profile is its own)
; RUN: --device=rusticl
; EXPECT: 4 5
target triple = "spir64"

define spir_kernel void @test(ptr addrspace(1) %in, ptr addrspace(1) %out) {
entry:
  %rights = getelementptr i32, ptr addrspace(1) %out, i64 1
  %first = load i32, ptr addrspace(1) %in
  call spir_func void @_Z7barrierj(i32 2)
  %is_zero = icmp eq i32 %first, 0
  br i1 %is_zero, label %left, label %right
left:
  %l = atomicrmw volatile add ptr addrspace(1) %out, i32 1 monotonic
  %left_is_done = icmp ugt i32 %l, 8
  br i1 %left_is_done, label %exit, label %right
right:
  %r = load volatile i32, ptr addrspace(1) %rights
  %next = add i32 %r, 1
  store volatile i32 %next, ptr addrspace(1) %rights
  %right_is_done = icmp eq i32 %next, 5
  br i1 %right_is_done, label %exit, label %left
exit:
  ret void
}

declare spir_func void @_Z7barrierj(i32)
