; Without its extension, a size of register file becomes an annotation. A number of registers does not.
; RUN: --run-pass=register-modes
; CHECK: @large() decorate(UserSemantic "num-thread-per-eu 4") {
; CHECK: @counted() mode(MaximumRegistersINTEL 128) {
; RUN: --run-pass=register-modes --spirv-ext=+SPV_INTEL_maximum_registers
; CHECK: @large() mode(MaximumRegistersINTEL 2) {
target triple = "spir64"

define spir_kernel void @large() !RegisterAllocMode !0 {
  ret void
}

define spir_kernel void @counted() !RegisterAllocMode !1 {
  ret void
}

!0 = !{i32 2}
!1 = !{i32 128}
