; Each body gets all the passes that it needs, including those that an earlier one made necessary.
; RUN: --run-pass=bodies
; CHECK: icmp ugt i1
; CHECK: select i32
; CHECK-NOT: i24 %
; CHECK-NOT: = llvm.

target triple = "spir64"

define i24 @f(i24 %a, i24 %b) {
  %max = call i24 @llvm.umax.i24(i24 %a, i24 %b)
  ret i24 %max
}

declare i24 @llvm.umax.i24(i24, i24)
