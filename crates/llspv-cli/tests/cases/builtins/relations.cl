// True is 1 in a scalar and -1 in a vector, and `any`, `all` and `select` look at sign bits.
// CLANG: clang-14 -O0
// CLANG: clang-22 -O2
// EXPECT: 0x000000ff 0xfafeff00 0x0000000f 0xfefffffe 0xffffffff 0x00000009 0x00000009 0x1c3771a2
// EXPECT: 0xb179379e 0x79b13c6e
// RUN:
// RUN: | -r --spirv-target-env=CL2.0 |
// RUN: | -r --spirv-target-env=SPV-IR |
kernel void test(global uint *in, global uint *out) {
  float one = in[0] >> 31;
  float4 v = (float4)(NAN, -INFINITY, 0.0f, -2.0f) * one;
  *out++ = as_uint(convert_char4(isnan(v)));
  *out++ = as_uint(convert_char4(isinf(v) + 2 * isfinite(v) + 4 * isnormal(v)));
  *out++ = signbit(v.w) + 2 * isnan(v.x) + 4 * isless(v.w, v.z) + 8 * isnotequal(v.x, v.x);
  *out++ = as_uint(convert_char4(islessgreater(v, v.wzyx) + 2 * isunordered(v, v.wzyx)));
  *out++ = isgreater(convert_double2(v.zw), (double2)-1).x >> 32;
  int2 bits = (int2)(in[0], in[1]);
  *out++ = any(bits) + 2 * all(bits) + 4 * any(bits.y) + 8 * all(bits.x);
  *out++ = select((uint2)1, (uint2)2, bits).y + 4 * select(1, 2, bits.y);
  *out++ = bitselect(in[0], in[1], in[2]);
  *out++ = as_uint(shuffle(as_uchar4(in[0]), (uchar4)(3, 2, 1, 0)));
  *out++ = as_uint(shuffle2(as_short2(in[0]), as_short2(in[1]), (ushort2)(3, 0)));
}
