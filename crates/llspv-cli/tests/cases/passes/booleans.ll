; Arithmetic on `i1` becomes logic, and an extension becomes a `select`.
; RUN: --run-pass=booleans
; CHECK: xor i1 %a, %b
; CHECK: select i32 %*, i32 -1, i32 0
; CHECK-NOT: add
; CHECK-NOT: sext

target triple = "spir64"

define i32 @f(i1 %a, i1 %b) {
  %sum = add i1 %a, %b
  %x = sext i1 %sum to i32
  ret i32 %x
}
