; An `atomicrmw` becomes SPIR-V's instruction, or a compare-and-swap loop where there is none.
; RUN: --run-pass=atomics
; CHECK: OpAtomicIAdd i32
; CHECK: OpAtomicLoad i32
; CHECK: phi i32
; CHECK: OpAtomicCompareExchange i32
; CHECK-NOT: atomicrmw

target triple = "spir64"

define void @f(ptr addrspace(1) %p) {
  %a = atomicrmw add ptr addrspace(1) %p, i32 1 monotonic
  %b = atomicrmw nand ptr addrspace(1) %p, i32 1 monotonic
  ret void
}
