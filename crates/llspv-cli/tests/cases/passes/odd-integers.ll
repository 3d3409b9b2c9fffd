; An `i24` is held in an `i32`, whose high bits are cleared only where they matter.
; RUN: --run-pass=odd-integers
; CHECK: add i32 %x, i32 1
; CHECK: and i32 %*, i32 16777215
; CHECK-NOT: i24
; CHECK-NOT: nuw

target triple = "spir64"

define i32 @f(i32 %x) {
  %odd = trunc i32 %x to i24
  %sum = add nuw i24 %odd, 1
  %y = zext i24 %sum to i32
  ret i32 %y
}
