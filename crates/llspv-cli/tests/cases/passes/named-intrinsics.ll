; An intrinsic that wraps an ordinary operation becomes that operation.
; RUN: --run-pass=named-intrinsics
; CHECK: fadd <4 x float> %x, %y
; CHECK-NOT: call

target triple = "spir64"

define <4 x float> @f(<4 x float> %x, <4 x float> %y, <4 x i1> %mask) {
  %sum = call <4 x float> @llvm.vp.fadd.v4f32(<4 x float> %x, <4 x float> %y, <4 x i1> %mask, i32 3)
  ret <4 x float> %sum
}

declare <4 x float> @llvm.vp.fadd.v4f32(<4 x float>, <4 x float>, <4 x i1>, i32)
