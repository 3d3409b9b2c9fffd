// The OpenCL environment leaves an atomic on private memory undefined, and Rusticl crashes on one.
// CLANG: clang-22 -O0
// CLANG: clang-22 -O2
// CHECK-NOT: OpAtomic
// EXPECT: 2 7 3 9 1 4 0 1
kernel void test(global uint *in, global uint *out) {
  uint counts[4] = {1, 2, 3, 4};
  out[0] = __atomic_fetch_add(&counts[in[0] & 3], 5, __ATOMIC_RELAXED);
  out[1] = counts[in[4] & 3];
  atomic_uint *cell = (atomic_uint *)&counts[in[1] & 3];
  out[2] = atomic_fetch_max(cell, 9);
  out[3] = atomic_exchange(cell, 6);
  uint expected = 6;
  out[4] = atomic_compare_exchange_strong(cell, &expected, 4);
  out[5] = atomic_load(cell);
  atomic_flag *flag = (atomic_flag *)&counts[0];
  atomic_flag_clear(flag);
  out[6] = atomic_flag_test_and_set(flag);
  out[7] = atomic_flag_test_and_set(flag);
}
