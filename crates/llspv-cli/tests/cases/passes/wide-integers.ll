; An `i128` is held in two limbs, with a carry from the low one to the high one.
; RUN: --run-pass=wide-integers
; CHECK: add i64 %x, %y
; CHECK: icmp ult i1
; CHECK-NOT: i128

target triple = "spir64"

define i64 @f(i64 %x, i64 %y) {
  %a = zext i64 %x to i128
  %b = zext i64 %y to i128
  %sum = add i128 %a, %b
  %high = lshr i128 %sum, 64
  %carry = trunc i128 %high to i64
  ret i64 %carry
}
