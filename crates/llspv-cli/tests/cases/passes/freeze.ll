; `freeze` goes, and what feeds it can no longer be poison.
; RUN: --run-pass=freeze
; CHECK: %sum = add i32 %x, i32 0
; CHECK: and i32 %n, i32 31
; CHECK: ret %shifted
; CHECK-NOT: freeze

target triple = "spir64"

define i32 @f(i32 %x, i32 %n) {
  %sum = add nsw i32 %x, undef
  %shifted = shl i32 %sum, %n
  %frozen = freeze i32 %shifted
  ret i32 %frozen
}
