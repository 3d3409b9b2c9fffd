; A `select` of structs becomes one for each member.
; RUN: --run-pass=selects
; CHECK: select i32 %c
; CHECK: select float %c
; CHECK-NOT: select {

target triple = "spir64"

define { i32, float } @f(i1 %c, { i32, float } %a, { i32, float } %b) {
  %chosen = select i1 %c, { i32, float } %a, { i32, float } %b
  ret { i32, float } %chosen
}
