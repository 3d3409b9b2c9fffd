; `ZeroExtend`, which is 8192, needs SPIR-V 1.4.
; RUN: --run-pass=texel-signs --spirv-max-version=1.3
; CHECK: OpImageRead <4 x i32> %image, %at
; CHECK-NOT: 8192
; RUN: --run-pass=texel-signs
; CHECK: OpImageRead <4 x i32> %image, %at, i32 8192
target triple = "spir64"

declare <4 x i32> @_Z12read_imageui14ocl_image2d_roDv2_i(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0), <2 x i32>)

define spir_func <4 x i32> @read(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) %image, <2 x i32> %at) {
  %texel = call <4 x i32> @_Z12read_imageui14ocl_image2d_roDv2_i(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) %image, <2 x i32> %at)
  ret <4 x i32> %texel
}
