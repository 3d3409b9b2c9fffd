// The atomics of OpenCL 1.2 and of C11, with orders and scopes that are constant and that are not.
// CLANG: clang-14 -O0
// CLANG: clang-22 -O2
// ON: intel-cpu pocl (Rusticl takes no CrossDevice scope, and no order or scope chosen at run time)
// EXPECT: 0x9e3779b1 0x00000005 0x9e3779b1 0x9e3779b2 0x00000012 0x3fc00000 0x00000002 0x00000001
// EXPECT: 0x0000000c 0x00000006 0xfffffffe 0x00000000 0x00000003 0x00000001 0x40400000 0x40400001
// EXPECT: 0x00000000 0x00000000 0x00000001
// RUN:
// RUN: | -r --spirv-target-env=CL2.0 |
// RUN: | -r --spirv-target-env=SPV-IR |
// RUN: | -r --spirv-target-env=CL1.2 |
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
kernel void test(global uint *in, global uint *out) {
  local int shared;
  shared = in[0];
  barrier(CLK_LOCAL_MEM_FENCE);
  out[0] = out[1] = in[0];
  atomic_max(out, 5u);
  atomic_max((global int *)out + 1, 5);
  out[2] = atomic_inc(&shared);
  out[3] = atomic_cmpxchg(&shared, in[0] + 1, 9);
  out[4] = atomic_cmpxchg(&shared, 8, 7) + atomic_dec(&shared);
  atomic_xchg((global float *)out + 5, 1.5f);
  atom_add((global ulong *)(out + 6), 0x100000002);
  mem_fence(CLK_GLOBAL_MEM_FENCE);

  memory_order order = in[0] >> 31 ? memory_order_acq_rel : memory_order_relaxed;
  memory_scope scope = in[0] >> 31 ? memory_scope_device : memory_scope_work_group;
  global atomic_uint *counter = (global atomic_uint *)out + 8;
  atomic_init(counter, 6);
  out[9] = atomic_fetch_sub_explicit(counter, 8, order, scope);
  out[10] = atomic_fetch_min(counter, 3);
  uint expected = 4;
  out[11] = atomic_compare_exchange_strong(counter, &expected, 11);
  out[12] = expected;
  out[13] = atomic_compare_exchange_strong_explicit(counter, &expected, 12, order, memory_order_relaxed, scope);
  atomic_work_item_fence(CLK_GLOBAL_MEM_FENCE, order, scope);
  work_group_barrier(in[1] & 3, scope);

  global atomic_float *number = (global atomic_float *)out + 14;
  float seen = 2;
  atomic_store(number, 2);
  out[15] = atomic_compare_exchange_strong(number, &seen, 3) + as_uint(atomic_load(number));
  global atomic_flag *flag = (global atomic_flag *)out + 16;
  out[17] = atomic_flag_test_and_set(flag);
  out[18] = atomic_flag_test_and_set_explicit(flag, memory_order_acquire);
  atomic_flag_clear(flag);
}
