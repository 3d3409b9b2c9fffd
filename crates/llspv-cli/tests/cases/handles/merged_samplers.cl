// clang 14 merges the two calls that make a sampler into one, on a `select` of their integers.
// CLANG: clang-14 -O2
// CHECK: OpConstantSampler * None 0 Nearest
// CHECK: OpConstantSampler * Clamp 0 Linear
// CHECK: OpIEqual * %uint_36
// CHECK-NOT: __translate_sampler_initializer
// CHECK-NOT: ClampToEdge
constant sampler_t smooth = CLK_FILTER_LINEAR | CLK_ADDRESS_CLAMP, sharp = CLK_FILTER_NEAREST | CLK_ADDRESS_NONE;

kernel void sample(read_only image2d_t image, global float4 *out, int is_smooth) {
  float2 place = (float2)(is_smooth, 2);
  if (is_smooth)
    *out = read_imagef(image, smooth, place);
  else
    *out = read_imagef(image, sharp, place);
}
