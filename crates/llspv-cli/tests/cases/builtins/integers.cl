// Functions of integers, whose instruction depends on a signedness that only the mangled name has.
// CLANG: clang-14 -O0
// CLANG: clang-22 -O2
// EXPECT: 0xa2598ad3 0x1e3779b1 0x00000000 0xfffffffe 0x7fffffff 0x7fffffff 0x80000003 0xcdb30da2
// EXPECT: 0x0000007f 0x000b54cb 0x0001c8b0 0x00004c22 0xe3779b19
// RUN:
// RUN: | -r --spirv-target-env=CL2.0 |
// RUN: | -r --spirv-target-env=SPV-IR |
kernel void test(global uint *in, global uint *out) {
  uint u = in[0], v = in[1];
  int s = u, t = v;
  *out++ = max(u, v) ^ max(s, t);
  *out++ = min((int2)(s, t), 5).x + clamp((uint2)(u, v), 7u, 0x80000000u).x;
  *out++ = abs(s) + abs(u);
  *out++ = abs_diff(s, t) ^ abs_diff(u, v);
  *out++ = add_sat(u, u) ^ add_sat(s, s);
  *out++ = sub_sat(v, u) + sub_sat(t, s);
  *out++ = hadd(s, t) ^ rhadd(u, v);
  *out++ = mul_hi(s, t) ^ mul_hi(u, v);
  *out++ = mad_sat((char)s, (char)t, (char)1) + mad_sat((uchar)u, (uchar)v, (uchar)1);
  *out++ = mad24(s >> 12, 3, 1) + mul24(u >> 12, 3u);
  *out++ = upsample((short)-2, (ushort)u) ^ upsample((char)s, (uchar)1);
  *out++ = clz(v) + 32 * ctz(v) + 1024 * popcount(u);
  *out++ = rotate(u, 36u);
}
