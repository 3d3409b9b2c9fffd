// Conversions with each rounding mode, and saturation between each pair of signs.
// CLANG: clang-14 -O0
// CLANG: clang-22 -O2
// EXPECT: 0xfffe0002 0xfffe0003 0xfffd0002 0x0000ffff 0x0000ff00 0x00007e80 0x7fffffff 0x00000001
// EXPECT: 0xfffffffe 0x4f1e3779 0x4f1e377a 0xcec3910d 0x2fcf1bbd
// RUN:
// RUN: | -r --spirv-target-env=CL2.0 |
// RUN: | -r --spirv-target-env=SPV-IR |
kernel void test(global uint *in, global uint *out) {
  float2 v = (float2)(2.5f, -2.5f) * (in[0] >> 31);
  uint u = in[0];
  int s = u;
  *out++ = as_uint(convert_short2_rte(v));
  *out++ = as_uint(convert_short2_rtp(v));
  *out++ = as_uint(convert_short2_rtn(v));
  *out++ = as_uint(convert_ushort2_sat(v * 1e6f));
  *out++ = convert_uchar_sat(s) + 256 * convert_uchar_sat(u);
  *out++ = convert_char_sat(s) + 256 * convert_char_sat(u);
  *out++ = convert_int_sat(u) ^ convert_uint_sat(s);
  *out++ = convert_ulong_sat(s) >> 32 | convert_long_sat(u) >> 31;
  *out++ = convert_long2((int2)s).x >> 40 ^ convert_long2((uint2)u).x >> 31;
  *out++ = as_uint(convert_float_rtz(u));
  *out++ = as_uint(convert_float_rtp(u));
  *out++ = as_uint(convert_float_rtn(s));
  *out++ = as_uint(convert_float_rtp(1.0 / u));
}
