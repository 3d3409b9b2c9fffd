; Without its extension, a size of register file is an annotation, which only advises.
; RUN:
; CHECK: UserSemantic "num-thread-per-eu 4"
; RUN: --spirv-max-version=1.2
; CHECK-NOT: UserSemantic
target triple = "spir64"

define spir_kernel void @large() !RegisterAllocMode !0 {
  ret void
}

!0 = !{i32 2}
