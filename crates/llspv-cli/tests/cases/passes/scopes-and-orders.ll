; On one device, all devices are that one. Where atomics are only relaxed, fences keep their order.
; RUN: --run-pass=scopes-and-orders --device=opencl3.0
; CHECK: OpAtomicIAdd*, i32 1, i32 0, i32 7
; CHECK: OpMemoryBarrier i32 2, i32 772
; CHECK: OpAtomicStore*, i32 2, i32 0, %old
; CHECK: OpAtomicLoad*, i32 2, i32 0
; CHECK: OpMemoryBarrier i32 2, i32 770
target triple = "spir64"

define spir_kernel void @k(ptr addrspace(1) %count, ptr addrspace(3) %flag) {
  %old = atomicrmw add ptr addrspace(1) %count, i32 7 monotonic
  store atomic i32 %old, ptr addrspace(3) %flag syncscope("workgroup") release, align 4
  %seen = load atomic i32, ptr addrspace(3) %flag syncscope("workgroup") acquire, align 4
  ret void
}
