// Work-group and sub-group functions. With one work-item, an exclusive scan gives its operation's identity.
// CLANG: clang-14 -O0
// CLANG: clang-22 -O2
// ON: intel-cpu rusticl (PoCL has no non-uniform sub-group functions)
// EXPECT: 0xffffffff 0x7fffffff 0xff800000 0x3c6ef362 0x00000002 0xdaa66d13 0xbc6ef362 0x00000007
// EXPECT: 0xffffffff 0x3c6ef362
// RUN:
// RUN: | -r --spirv-target-env=CL2.0 |
// RUN: | -r --spirv-target-env=SPV-IR |
kernel void test(global uint *in, global uint *out) {
  uint u = in[0];
  *out++ = work_group_scan_exclusive_min(u);
  *out++ = work_group_scan_exclusive_min((int)u);
  *out++ = as_uint(work_group_scan_exclusive_max((float)u));
  *out++ = work_group_reduce_add(u) + work_group_scan_inclusive_max(u);
  *out++ = (work_group_all(u & 6) != 0) + 2 * (work_group_any(u & 16) != 0);
  *out++ = work_group_broadcast(u, 0) + work_group_broadcast(u, 0, 0) + work_group_broadcast(u, 0, 0, 0);
  sub_group_barrier(CLK_GLOBAL_MEM_FENCE);
  *out++ = sub_group_scan_exclusive_max((int)u) + sub_group_reduce_min(u) + sub_group_broadcast(u, 0);
  *out++ = sub_group_ballot(u).x + 2 * (sub_group_elect() != 0) + 4 * (sub_group_non_uniform_all_equal(u) != 0);
  *out++ = sub_group_non_uniform_scan_exclusive_mul(u) + sub_group_non_uniform_scan_exclusive_and(u >> 1) * 2;
  *out++ = sub_group_shuffle(u, 0) + sub_group_clustered_reduce_add(u, 1);
}
