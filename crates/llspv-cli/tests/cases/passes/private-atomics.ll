; An atomic operation on a private variable becomes a load and a store.
; RUN: --run-pass=private-atomics
; CHECK: %old = load i32
; CHECK: add i32 %*, i32 5
; CHECK: store %
; CHECK-NOT: OpAtomic

target triple = "spir64"

define i32 @f() {
  %variable = alloca i32
  %generic = addrspacecast ptr %variable to ptr addrspace(4)
  %old = atomicrmw add ptr addrspace(4) %generic, i32 5 monotonic
  ret i32 %old
}
