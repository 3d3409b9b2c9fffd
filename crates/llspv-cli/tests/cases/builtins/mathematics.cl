// Functions of floats: scalars that stand for vectors, and results through pointers into each address space.
// CLANG: clang-14 -O0
// CLANG: clang-22 -O2
// EXPECT: 0x3f800000 0xc0000000 0x40840000 0x3fc00000 0xc2880000 0x410c0000 0x40800000 0xbf080000
// EXPECT: 0x00000005 0xbe800000 0x00000003 0x00000001 0x42aec000 0x41808000 0x00000032 0x41190000
// RUN:
// RUN: | -r --spirv-target-env=CL2.0 |
// RUN: | -r --spirv-target-env=SPV-IR |
kernel void test(global uint *in, global uint *out) {
  local float shared;
  float one = in[0] >> 31, whole;
  float2 v = (float2)(2.75f, -8.5f) * one;
  int2 exponents;
  *out++ = as_uint(fmax(v, 1.0f).y);
  *out++ = as_uint(clamp(v, -2.0f, 2.0f).y);
  *out++ = as_uint(mix(v, 2 * v, 0.5f).x);
  *out++ = as_uint(step(0.0f, v).x + smoothstep(0.0f, 5.5f, v).x);
  *out++ = as_uint(ldexp(v, 3).y);
  *out++ = as_uint(fract(v.x, &whole) + 4 * whole);
  *out++ = as_uint(modf(v.y, &shared) * shared);
  *out++ = as_uint(frexp(v, &exponents).y);
  *out++ = exponents.y + ilogb(v).x;
  out[0] = as_uint(remquo(v.x, one, (global int *)out + 1));
  out += 2;
  *out++ = isnan(nan(in[1]));
  *out++ = as_uint(dot(v, v) + dot(v.x, v.x));
  *out++ = as_uint(cross((float3)(v, one), (float3)(one, v)).z);
  *out++ = rint(length((float2)(30, 40) * one));
  *out++ = as_uint(max(v, one).y + min(v.x, one) + sign(v.y) + fma(v.x, v.x, one));
}
