; A lifetime marker names its variable, not a cast of it.
; RUN: --run-pass=lifetimes
; CHECK: llvm.lifetime.start %variable

target triple = "spir64"

define void @f() {
  %variable = alloca i32
  %generic = addrspacecast ptr %variable to ptr addrspace(4)
  call void @llvm.lifetime.start.p4(i64 4, ptr addrspace(4) %generic)
  ret void
}

declare void @llvm.lifetime.start.p4(i64, ptr addrspace(4))
