// Before SPIR-V 1.5 this is a shuffle, which OpenCL has only for scalars.
// CLANG: clang-22 -O2
// GROUP: 4
// RUN: --spirv-max-version=1.4
// CHECK: OpGroupNonUniformShuffle
// CHECK-NOT: OpGroupNonUniformBroadcast
// EXPECT: 0x00000002 0x00000015 0x00000003 0x0000000c 0x00000004
kernel void test(global uint *in, global uint *out) {
  uint own = get_sub_group_local_id(), source = 1 + (in[0] == 0) + (in[1] != 0);
  double3 doubles = sub_group_non_uniform_broadcast((double3)(own, own + 19, own * 1.5), source);
  uchar2 bytes = sub_group_non_uniform_broadcast((uchar2)(own + 10, own * 2), source);
  if (get_local_id(0) == 0) {
    vstore3(convert_uint3(doubles), 0, out);
    vstore2(convert_uint2(bytes), 0, out + 3);
  }
}
