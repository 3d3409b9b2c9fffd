; An argument of an illegal type is extended as the callee's attribute says.
; RUN: --run-pass=calls
; CHECK: sext i32 %odd
; CHECK: call @g, %

target triple = "spir64"

declare void @g(i24 signext)
define void @f(i32 %x) {
  %odd = trunc i32 %x to i24
  call void @g(i24 signext %odd)
  ret void
}
