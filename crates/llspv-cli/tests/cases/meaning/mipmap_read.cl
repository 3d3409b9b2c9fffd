// cl_khr_mipmap_image does not grant the ImageMipmap capability, so reading a level must not declare it.
// CLANG: clang-22 -O2
// CHECK: OpImageSampleExplicitLod * Lod
// CHECK-NOT: OpCapability ImageMipmap
kernel void test(read_only image2d_t image, sampler_t sampler, global float4 *out) {
  out[0] = read_imagef(image, sampler, (float2)(0), 2.f);
}
