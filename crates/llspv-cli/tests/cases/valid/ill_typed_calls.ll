; A call that breaks its instruction's rules stays a call: a sign for a float, a product of accumulators, an order for
; a shader's memory, and arithmetic on `bfloat`.
; RUN: --spirv-ext=+SPV_KHR_cooperative_matrix,+SPV_KHR_bfloat16 --spirv-allow-unknown-intrinsics=__spirv_
; CHECK: LinkageAttributes "__spirv_ImageRead" Import
; CHECK: LinkageAttributes "__spirv_CooperativeMatrixMulAddKHR" Import
; CHECK: LinkageAttributes "__spirv_MemoryBarrier" Import
; CHECK: LinkageAttributes "__spirv_ocl_sincos" Import
target triple = "spir64"

%image = type target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0)
%matrix = type target("spirv.CooperativeMatrixKHR", float, 3, 8, 8, 2)

declare <4 x float> @__spirv_ImageRead(%image, <2 x i32>, i32)
declare %matrix @__spirv_CooperativeMatrixMulAddKHR(%matrix, %matrix, %matrix)
declare void @__spirv_MemoryBarrier(i32, i32)
declare bfloat @__spirv_ocl_sincos(bfloat, ptr)

define void @user(%image %image, %matrix %sum, bfloat %angle, ptr %cosine) {
  call <4 x float> @__spirv_ImageRead(%image %image, <2 x i32> zeroinitializer, i32 4096)
  call %matrix @__spirv_CooperativeMatrixMulAddKHR(%matrix %sum, %matrix %sum, %matrix %sum)
  call void @__spirv_MemoryBarrier(i32 2, i32 66)
  call bfloat @__spirv_ocl_sincos(bfloat %angle, ptr %cosine)
  ret void
}
