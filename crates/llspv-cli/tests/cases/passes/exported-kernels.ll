; A kernel becomes a function that other modules can call, and an entry point that calls it.
; RUN: --run-pass=exported-kernels
; CHECK: define void @k(i32 %x)
; CHECK: define kernel void @k(
; CHECK: call @k, %

target triple = "spir64"

define spir_kernel void @k(i32 %x) { ret void }
