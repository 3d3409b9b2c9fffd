; A division of 128 bits becomes a loop that shifts and subtracts.
; RUN: --run-pass=wide-arithmetic
; CHECK: phi i32 i32 128
; CHECK: icmp uge i1
; CHECK: sub i128
; CHECK-NOT: udiv

target triple = "spir64"

define i128 @f(i128 %x, i128 %y) {
  %quotient = udiv i128 %x, %y
  ret i128 %quotient
}
