; An intrinsic becomes OpenCL's instruction where there is one, and otherwise plain code.
; RUN: --run-pass=intrinsics
; CHECK: OpenCL.popcount i32 %x
; CHECK: icmp ugt i1
; CHECK: select i24
; CHECK-NOT: = llvm.

target triple = "spir64"

define i24 @f(i32 %x, i24 %a, i24 %b) {
  %ones = call i32 @llvm.ctpop.i32(i32 %x)
  %max = call i24 @llvm.umax.i24(i24 %a, i24 %b)
  ret i24 %max
}

declare i32 @llvm.ctpop.i32(i32)
declare i24 @llvm.umax.i24(i24, i24)
