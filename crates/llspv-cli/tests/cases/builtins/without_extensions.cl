// Builtins whose extensions are not allowed become other code that gives the same results.
// CLANG: clang-22 -O0 -cl-std=CL3.0 -cl-no-stdinc -include opencl-c.h
// CLANG: clang-22 -O2 -cl-std=CL3.0 -cl-no-stdinc -include opencl-c.h
// CHECK-NOT: OpExtension
// CHECK-NOT: LinkageAttributes "_Z*Import
// EXPECT: 0x9e377621 0x3c6ef362 0x9e3779b1 0xfffffffb 0x0000009b 0x00000000 0x9e3779b1 0x8d9eec79
// EXPECT: 0xffffdc47 0x00007a47 0x0000f347 0xffffffff 0x0000554c 0x40500000 0xc0400000 0x3fc00000
// EXPECT: 0x3f823f80 0x00007fc0 0x79b10000 0x5ca67522 0x9e3779b1
uint __attribute__((overloadable)) __spirv_BitwiseFunctionINTEL(uint, uint, uint, uint);

kernel void test(global uint *in, global uint *out) {
  uint u = in[0], v = in[1], zero = u >> 31 ^ 1;
  *out++ = bitfield_insert(u, v, 4, 8);
  *out++ = bitfield_insert((uint2)u, (uint2)v, zero, 32 + zero).y;
  *out++ = bitfield_insert(u, v, 32 + zero, zero);
  *out++ = bitfield_extract_signed(u, 4, 4);
  *out++ = bitfield_extract_unsigned((int)u, 4, 8);
  *out++ = bitfield_extract_signed(u, 5, zero);
  *out++ = bitfield_extract_signed(u, zero, 32 + zero);
  *out++ = bit_reverse(u);

  *out++ = dot(as_char4(u), as_char4(v));
  *out++ = dot(as_uchar4(u), as_char4(v));
  *out++ = dot_4x8packed_uu_uint(u, v);
  *out++ = dot_acc_sat(as_uchar4(u), as_uchar4(v), 0xfffffff0u);
  *out++ = dot_acc_sat_4x8packed_su_int(u, v, 5);

  global atomic_float *numbers = (global atomic_float *)out;
  atomic_store(numbers, 1.5f);
  out[2] = as_uint(atomic_fetch_add(numbers, 2.0f));
  atomic_fetch_sub(numbers, 0.25f);
  atomic_fetch_min(numbers + 1, -3.0f);
  atomic_fetch_max(numbers + 1, -4.0f);
  out += 3;

  // Both are halfway between two bfloat16s, and the NaN's payload is all in the bits that go.
  *out++ = as_uint(intel_convert_bfloat162_as_ushort2(as_float2((uint2)(0x3f808000, 0x3f818000) + zero)));
  *out++ = intel_convert_bfloat16_as_ushort(as_float(0x7f800001 + zero));
  *out++ = as_uint(intel_convert_as_bfloat16_float(u));
  *out++ = __spirv_BitwiseFunctionINTEL(u, v, in[2], 0xd8);
  *out++ = sub_group_clustered_rotate(u, 3, 1);
}
