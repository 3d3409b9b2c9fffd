; A trap sets a flag and returns, and each caller tests the flag.
; RUN: --run-pass=traps
; CHECK: @check(ptr(0, i32) %trapped)
; CHECK: store %trapped, i32 1
; CHECK: kernel void @k()
; CHECK: call @check, %
; CHECK: load i32
; CHECK: icmp ne
; CHECK-NOT: llvm.trap

target triple = "spir64"

define internal void @check() {
  call void @llvm.trap()
  unreachable
}

define spir_kernel void @k() {
  call void @check()
  ret void
}

declare void @llvm.trap()
