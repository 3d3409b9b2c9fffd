; A whole program may import nothing. What no chosen kernel reaches does not count.
; RUN: --run-pass=no-imports --only-kernels
; ERROR: `twice` and `limit` are used, but nothing defines them
; ERROR: static inline
; RUN: --only-kernels=alone
; CHECK: OpEntryPoint Kernel*"alone"
; CHECK-NOT: Import
target triple = "spir64"

@limit = external addrspace(1) global i32
declare i32 @twice(i32)

define spir_kernel void @importing() {
  %two = call i32 @twice(i32 1)
  store i32 %two, ptr addrspace(1) @limit
  ret void
}

define spir_kernel void @alone() { ret void }
