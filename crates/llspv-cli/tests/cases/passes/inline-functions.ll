; A module with a kernel keeps its `linkonce_odr` functions to itself.
; RUN: --run-pass=inline-functions
; CHECK: define internal void @inline()
; CHECK-NOT: linkonce_odr

target triple = "spir64"

define linkonce_odr void @inline() { ret void }
define spir_kernel void @k() {
  call void @inline()
  ret void
}
