; The address of a function with `signext` becomes that of a thunk, but a direct call is left alone.
; RUN: --spirv-ext=+SPV_INTEL_function_pointers --run-pass=function-addresses
; CHECK: store %slot, @narrow.indirect
; CHECK: call @narrow, i8 1
; CHECK: define internal void @narrow.indirect(
; CHECK: call @narrow, %

target triple = "spir64"

define void @narrow(i8 signext %x) { ret void }
define void @f(ptr %slot) {
  store ptr @narrow, ptr %slot
  call void @narrow(i8 signext 1)
  ret void
}
