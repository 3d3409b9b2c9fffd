; Forms that DPC++'s headers declare, and Intel's extensions that they use.
; RUN: -S --spirv-ext=+all
; CHECK: OpExtension "SPV_INTEL_hw_thread_queries"
; CHECK: BuiltIn GlobalHWThreadIDINTEL
; CHECK: = OpCooperativeMatrixLengthKHR
; CHECK: = OpUConvert
; CHECK: = OpCooperativeMatrixLoadCheckedINTEL
; CHECK: = OpCooperativeMatrixGetElementCoordINTEL
; CHECK: = OpImageSampleExplicitLod
; CHECK: = OpCompositeExtract
; CHECK: = OpSubgroupImageMediaBlockReadINTEL
; CHECK-NOT: OpFunctionCall
; RUN: -S --spirv-ext=+all | -r --spirv-target-env=SPV-IR
; CHECK: call*__spirv_BuiltInGlobalHWThreadIDINTEL
; CHECK: call*__spirv_CooperativeMatrixLoadCheckedINTEL
; CHECK: call*__spirv_JointMatrixGetElementCoordINTEL
; CHECK: call*__spirv_SubgroupImageMediaBlockReadINTEL
target triple = "spir64"

@__spirv_BuiltInGlobalHWThreadIDINTEL = external addrspace(1) constant i32

declare spir_func i64 @__spirv_CooperativeMatrixLengthKHR(target("spirv.CooperativeMatrixKHR", float, 3, 8, 8, 2))
declare spir_func target("spirv.CooperativeMatrixKHR", float, 3, 8, 8, 2) @_Z41__spirv_CooperativeMatrixLoadCheckedINTELPU3AS1fiiiiil(ptr addrspace(1), i32, i32, i32, i32, i32, i64)
declare spir_func <2 x i32> @__spirv_JointMatrixGetElementCoordINTEL(target("spirv.CooperativeMatrixKHR", float, 3, 8, 8, 2), i32)
declare spir_func float @__spirv_ImageSampleExplicitLod(target("spirv.SampledImage", void, 0, 0, 0, 0, 0, 0, 0), float, i32, float)
declare spir_func i32 @__spirv_SubgroupImageMediaBlockReadINTEL(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0), <2 x i32>, i32, i32)

define spir_func i32 @thread() {
  %id = load i32, ptr addrspace(1) @__spirv_BuiltInGlobalHWThreadIDINTEL
  ret i32 %id
}

define spir_func i64 @length(target("spirv.CooperativeMatrixKHR", float, 3, 8, 8, 2) %matrix) {
  %count = call spir_func i64 @__spirv_CooperativeMatrixLengthKHR(target("spirv.CooperativeMatrixKHR", float, 3, 8, 8, 2) %matrix)
  ret i64 %count
}

define spir_func <2 x i32> @place(ptr addrspace(1) %data) {
  %matrix = call spir_func target("spirv.CooperativeMatrixKHR", float, 3, 8, 8, 2) @_Z41__spirv_CooperativeMatrixLoadCheckedINTELPU3AS1fiiiiil(ptr addrspace(1) %data, i32 0, i32 0, i32 0, i32 8, i32 8, i64 8)
  %place = call spir_func <2 x i32> @__spirv_JointMatrixGetElementCoordINTEL(target("spirv.CooperativeMatrixKHR", float, 3, 8, 8, 2) %matrix, i32 1)
  ret <2 x i32> %place
}

define spir_func float @red(target("spirv.SampledImage", void, 0, 0, 0, 0, 0, 0, 0) %image) {
  %red = call spir_func float @__spirv_ImageSampleExplicitLod(target("spirv.SampledImage", void, 0, 0, 0, 0, 0, 0, 0) %image, float 0.5, i32 2, float 0.0)
  ret float %red
}

define spir_func i32 @block(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) %image) {
  %block = call spir_func i32 @__spirv_SubgroupImageMediaBlockReadINTEL(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) %image, <2 x i32> zeroinitializer, i32 1, i32 8)
  ret i32 %block
}
