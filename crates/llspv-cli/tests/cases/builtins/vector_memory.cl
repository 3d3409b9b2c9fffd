// Vector loads and stores, of halves too, and copies by a work-group.
// CLANG: clang-14 -O0
// CLANG: clang-22 -O2
// EXPECT: 0x78dde6c4 0x17156075 0xb54cda26 0x78dde6c4 0x35563555 0x40003555 0x4200b556 0x00004400
// EXPECT: 0x40caac00 0x00000000 0x9e3779b1 0x3c6ef362 0xdaa66d13 0x78dde6c4 0xdaa66d13 0x78dde6c4
// EXPECT: 0x8ff34739 0x2e2ac0ea
// RUN:
// RUN: | -r --spirv-target-env=CL2.0 |
// RUN: | -r --spirv-target-env=SPV-IR |
kernel void test(global uint *in, global uint *out) {
  local uint2 shared[4];
  vstore3(vload3(1, in), 0, out);
  vstore4(vload4(3, (global uchar *)in), 3, (global uchar *)out);
  float third = 1.0f / (2 + (in[0] >> 31));
  global half *halves = (global half *)(out + 4);
  vstore_half_rtz(third, 0, halves);
  vstore_half_rtp(third, 1, halves);
  vstore_half2((float2)(third, 2), 1, halves);
  vstorea_half3_rtn((float3)(-third, 3, 4), 1, halves);
  out[8] = as_uint(vload_half(1, halves) + vload_half2(1, halves).y + vloada_half3(1, halves).z);
  prefetch(in, 8);
  event_t events[2];
  events[0] = async_work_group_copy(shared, (global uint2 *)in, 2, 0);
  events[1] = async_work_group_strided_copy(shared + 2, (global uint2 *)in + 1, 2, 3, 0);
  wait_group_events(2, events);
  event_t back = async_work_group_copy((global uint2 *)out + 5, shared, 4, 0);
  wait_group_events(1, &back);
}
