; Unreachable blocks go, a block follows its dominators, and a branch with one target is a jump.
; RUN: --run-pass=structure
; CHECK: entry:
; CHECK: first:
; CHECK: second:
; CHECK-NOT: dead:
; CHECK-NOT: %c, %first

target triple = "spir64"

define void @f(i1 %c) {
entry:
  br i1 %c, label %first, label %first
second:
  ret void
dead:
  br label %second
first:
  br label %second
}
