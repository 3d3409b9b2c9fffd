; ERROR: SPIR-V cannot give a sampled image to `call`
; ERROR: pass the image and the sampler
target triple = "spir64"

declare target("spirv.SampledImage", void, 1, 0, 0, 0, 0, 0, 0) @__spirv_SampledImage(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0), target("spirv.Sampler"))
declare void @read(target("spirv.SampledImage", void, 1, 0, 0, 0, 0, 0, 0))

define spir_kernel void @test(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) %image, target("spirv.Sampler") %sampler) {
  %both = call target("spirv.SampledImage", void, 1, 0, 0, 0, 0, 0, 0) @__spirv_SampledImage(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) %image, target("spirv.Sampler") %sampler)
  call void @read(target("spirv.SampledImage", void, 1, 0, 0, 0, 0, 0, 0) %both)
  ret void
}
