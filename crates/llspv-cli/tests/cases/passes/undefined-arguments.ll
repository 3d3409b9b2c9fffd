; An undefined argument becomes zero, since the callee may freeze it.
; RUN: --run-pass=undefined-arguments
; CHECK: call i32 @frozen, i32 0
; CHECK-NOT: poison

target triple = "spir64"

define i32 @frozen(i32 %x) {
  %y = freeze i32 %x
  ret i32 %y
}

define i32 @f() {
  %y = call i32 @frozen(i32 poison)
  ret i32 %y
}
