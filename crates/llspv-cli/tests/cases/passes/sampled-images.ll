; `OpSampledImage` is repeated in the block that reads the image.
; RUN: --run-pass=sampled-images
; CHECK: read:
; CHECK: OpSampledImage
; CHECK: OpImageSampleExplicitLod

target triple = "spir64"

define <4 x float> @f(target("spirv.Image", void, 0, 0, 0, 0, 0, 0, 0) %image, target("spirv.Sampler") %sampler) {
entry:
  %both = call target("spirv.SampledImage", void, 0, 0, 0, 0, 0, 0, 0) @_Z20__spirv_SampledImage14ocl_image1d_ro11ocl_sampler(target("spirv.Image", void, 0, 0, 0, 0, 0, 0, 0) %image, target("spirv.Sampler") %sampler)
  br label %read
read:
  %texel = call <4 x float> @_Z38__spirv_ImageSampleExplicitLod_Rfloat4PU3AS1vfif(target("spirv.SampledImage", void, 0, 0, 0, 0, 0, 0, 0) %both, float 0.0, i32 2, float 0.0)
  ret <4 x float> %texel
}

declare target("spirv.SampledImage", void, 0, 0, 0, 0, 0, 0, 0) @_Z20__spirv_SampledImage14ocl_image1d_ro11ocl_sampler(target("spirv.Image", void, 0, 0, 0, 0, 0, 0, 0), target("spirv.Sampler"))
declare <4 x float> @_Z38__spirv_ImageSampleExplicitLod_Rfloat4PU3AS1vfif(target("spirv.SampledImage", void, 0, 0, 0, 0, 0, 0, 0), float, i32, float)
