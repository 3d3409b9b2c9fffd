; A lane index is masked or clamped to the length of its vector.
; RUN: --run-pass=lane-indices
; CHECK: and i32 %i, i32 3
; CHECK: OpenCL.u_min i32 %i, i32 2
; CHECK-NOT: %four, %i
; CHECK-NOT: %three, %i

target triple = "spir64"

define void @f(<4 x float> %four, <3 x float> %three, i32 %i) {
  %a = extractelement <4 x float> %four, i32 %i
  %b = extractelement <3 x float> %three, i32 %i
  ret void
}
