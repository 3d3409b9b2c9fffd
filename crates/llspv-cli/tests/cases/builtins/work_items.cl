// Work-item functions, with constant, variable and too large dimensions.
// CLANG: clang-14 -O0
// CLANG: clang-22 -O2
// EXPECT: 0x00000001 0x0000000a 0x00000015 0x00000003 0x00000002 0x0000001e 0x00000028 0x00000002
// RUN:
// RUN: | -r --spirv-target-env=CL2.0 |
// RUN: | -r --spirv-target-env=SPV-IR |
kernel void test(global uint *in, global uint *out) {
  uint zero = in[0] >> 31 ^ 1, far = 7 + zero;
  *out++ = get_work_dim();
  *out++ = get_global_id(0) + 10;
  *out++ = get_global_size(zero) + 20;
  *out++ = get_local_size(2) + get_num_groups(1) + get_enqueued_local_size(0);
  *out++ = get_global_size(far) + get_local_size(5);
  *out++ = get_global_id(far) + get_group_id(3) + get_global_offset(zero) + 30;
  *out++ = get_global_linear_id() + get_local_linear_id() + get_local_id(zero) + 40;
  *out++ = get_num_sub_groups() + get_sub_group_id() + get_sub_group_local_id() + (get_sub_group_size() > 0);
}
