; A vector of five lanes is replaced by its lanes.
; RUN: --run-pass=vectors
; CHECK: add i32 %x, i32 5
; CHECK-NOT: <5 x i32>

target triple = "spir64"

define i32 @f(i32 %x) {
  %vector = insertelement <5 x i32> zeroinitializer, i32 %x, i32 4
  %sum = add <5 x i32> %vector, <i32 1, i32 2, i32 3, i32 4, i32 5>
  %last = extractelement <5 x i32> %sum, i32 4
  ret i32 %last
}
