; `frem` becomes `fmod`, and `fcmp true` a constant.
; RUN: --run-pass=floats
; CHECK: OpenCL.fmod float %x, %y
; CHECK: ret i1 true
; CHECK-NOT: frem

target triple = "spir64"

define i1 @f(float %x, float %y) {
  %rest = frem float %x, %y
  %always = fcmp true float %rest, %y
  ret i1 %always
}
