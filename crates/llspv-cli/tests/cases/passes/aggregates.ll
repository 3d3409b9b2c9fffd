; A struct with an illegal member is replaced by its members.
; RUN: --run-pass=aggregates
; CHECK: zext i32 %odd
; CHECK-NOT: insertvalue
; CHECK-NOT: extractvalue

target triple = "spir64"

define i32 @f(i32 %x) {
  %odd = trunc i32 %x to i24
  %pair = insertvalue { i24, i32 } zeroinitializer, i24 %odd, 0
  %member = extractvalue { i24, i32 } %pair, 0
  %y = zext i24 %member to i32
  ret i32 %y
}
