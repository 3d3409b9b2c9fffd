; A kernel without a name gets one that is not taken.
; RUN: --run-pass=unnamed-kernels
; CHECK: kernel void @__unnamed_2()

target triple = "spir64"

@__unnamed_1 = addrspace(1) global i32 0
define spir_kernel void @0() { ret void }
