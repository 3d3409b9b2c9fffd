; All that the device lacks is in one error, each with the calls that lead to it.
; RUN: --run-pass=unmet-needs --device=opencl1.2
; ERROR: the device lacks doubles and recursion (in `walk`)
; ERROR: doubles: `k` calls `walk` calls `halve`
; ERROR: recursion (in `walk`): `k` calls `walk` calls `walk`
; RUN: --run-pass=unmet-needs --device=rusticl
; ERROR: the device lacks recursion (in `walk`)
; RUN: --run-pass=unmet-needs
; CHECK: call*@walk
target triple = "spir64"

define spir_kernel void @k(ptr addrspace(1) %p, i32 %depth) {
  call void @walk(ptr addrspace(1) %p, i32 %depth)
  ret void
}

define internal void @walk(ptr addrspace(1) %p, i32 %depth) {
  %ends = icmp eq i32 %depth, 0
  br i1 %ends, label %done, label %deeper
deeper:
  call void @halve(ptr addrspace(1) %p)
  %next = sub i32 %depth, 1
  call void @walk(ptr addrspace(1) %p, i32 %next)
  br label %done
done:
  ret void
}

define internal void @halve(ptr addrspace(1) %p) {
  %whole = load double, ptr addrspace(1) %p
  %half = fmul double %whole, 0.5
  store double %half, ptr addrspace(1) %p
  ret void
}
