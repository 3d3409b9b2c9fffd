// Narrowing in each directed mode, and saturation of negative numbers.
// CLANG: clang-22 -O2
// RUN: --device=rusticl
// ON: rusticl (the profile is its own)
// EXPECT: 0x3f800000 0x3f800001 0xbf800001 0xbf800000 0x7f7fffff 0x00000001 0x3c00 0x3c01 0xbc01 0 0 0 255 0 0
// EXPECT: 0x3c00 0x3c01 0x3c00 0x3c01 0x4b800000 0x4b800001 0 0xffffff80 0x3c01
#pragma OPENCL EXTENSION cl_khr_fp16 : enable

kernel void test(global uint *in, global uint *out) {
  int one = in[0] & 1;
  double nearly_next = one + 0x1.fp-24, barely_more = one + 0x1p-40;
  out[0] = as_uint(convert_float_rtz(nearly_next));
  out[1] = as_uint(convert_float_rtp(barely_more));
  vstore2(as_uint2(convert_float2_rtn((double2)(-barely_more, -one))), 1, out);
  out[4] = as_uint(convert_float_rtz(one * 1e300));
  out[5] = as_uint(convert_float_rtp(one * 1e-300));
  out[6] = as_ushort(convert_half_rtz(one + 0x1.fp-11f));
  out[7] = as_ushort(convert_half_rtp(one + 0x1p-20f));
  out[8] = as_ushort(convert_half_rtn(-barely_more));
  out[9] = convert_uchar_sat(one * -3.0f);
  out[10] = convert_uint_sat(one * -3.0);
  vstore2(convert_uint2(convert_uchar2_sat_rtn((float2)(one * -0.5f, one * 300.0f))), 0, out + 11);
  out[13] = convert_ushort_sat(-one);
  out[14] = convert_ulong_sat(one * -1e30f) != 0;
  vstore_half_rtz(one + 0x1.fp-11f, 0, (global half *)(out + 15));
  vstore_half_rtp(one + 0x1p-20f, 0, (global half *)(out + 16));
  vstore_half_rtz(one + 0x1.ffffffffp-11, 0, (global half *)(out + 17));
  vstore_half_rtp(barely_more, 0, (global half *)(out + 18));
  out[19] = as_uint(convert_float_rtn(0x1000000 + one));
  out[20] = as_uint(convert_float_rtp(0x1000000 + one));
  out[21] = convert_int_sat(as_float(0x7fc00000 + one));
  out[22] = convert_char_sat(one * -300.0f);
  vstore_half(one + 0x1.00000001p-11, 0, (global half *)(out + 23));
}
