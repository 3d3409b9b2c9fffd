; A kernel that is called gives its body to a function, which it and its callers call.
; RUN: --run-pass=called-kernels
; CHECK: kernel void @inner()
; CHECK: call @inner.body
; CHECK: kernel void @outer()
; CHECK: call @inner.body
; CHECK: define internal void @inner.body()

target triple = "spir64"

define spir_kernel void @inner() { ret void }
define spir_kernel void @outer() {
  call spir_kernel void @inner()
  ret void
}
