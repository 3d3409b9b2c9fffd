// Clang calls the functions of cl_khr_subgroup_extended_types, which PoCL lacks. Each work-item checks them against a loop
// over its sub-group. `out` counts the work-items that ran, and then the wrong answers of each function.
// CLANG: clang-22 -O1
// RUN: --device=pocl
// GROUP: 8
// ON: pocl (the profile is its own)
// EXPECT: 8 0 0 0 0
// RUN: --device=opencl3.1
// CHECK-NOT: OpGroupIAdd %uchar
// GROUP: 8
// ON: intel-cpu rusticl (PoCL has run it)
// EXPECT: 8 0 0 0 0
// RUN: --device=rusticl
// CHECK: OpGroupIAdd %uchar
// GROUP: 8
// ON: rusticl (the profile is its own)
// EXPECT: 8 0 0 0 0
// RUN: --device=intel-cpu | --check --device=pocl
// ERROR: the device lacks sub-group functions of vectors, bytes and shorts

static int value(uint id) { return (int)((id + 1) * 2654435761u) >> 12; }

kernel void test(global uint *in, global uint *out) {
  uint id = get_sub_group_local_id();
  uchar sum = 0;
  char least_before = CHAR_MAX;
  ushort most = 0;
  for (uint other = 0; other < get_sub_group_size(); other++) {
    sum += value(other);
    least_before = other < id ? min(least_before, (char)value(other)) : least_before;
    most = other <= id ? max(most, (ushort)value(other)) : most;
  }
  short3 lanes = sub_group_broadcast((short3)(value(id), -1, id + 5), 1);
  atomic_inc(out);
  atomic_add(out + 1, sub_group_reduce_add((uchar)value(id)) != sum);
  atomic_add(out + 2, sub_group_scan_exclusive_min((char)value(id)) != least_before);
  atomic_add(out + 3, sub_group_scan_inclusive_max((ushort)value(id)) != most);
  atomic_add(out + 4, any(lanes != (short3)(value(1), -1, 6)));
}
