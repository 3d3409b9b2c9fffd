; `llvm.used` goes, and the variable that it lists is marked as retained.
; RUN: --run-pass=special-globals
; CHECK: @kept = * retained
; CHECK-NOT: llvm.used

target triple = "spir64"

@kept = internal addrspace(1) global i32 0
@llvm.used = appending global [1 x ptr addrspace(1)] [ptr addrspace(1) @kept], section "llvm.metadata"
