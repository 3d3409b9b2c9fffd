// Atomics and barriers that ask for more than a device has, some of it at run time. Each run's module is one that
// every driver takes.
// EXPECT: 24 276 24 0x40200000 1 23
// GROUP: 24
// RUN: --device=rusticl --spirv-max-version=1.4
// RUN: --device=opencl3.0
// CHECK: OpMemoryBarrier
// RUN: --device=opencl1.2
__attribute__((noinline)) void bump(atomic_uint *count, uint by) {
  atomic_fetch_add_explicit(count, by, memory_order_acq_rel, memory_scope_work_group);
}
kernel void test(global uint *in, global uint *out) {
  local atomic_uint sum, count;
  local atomic_float real;
  local uint plain[24];
  uint id = get_local_id(0), one = in[0] & 1;
  if (id == 0) {
    atomic_store_explicit(&sum, 0, memory_order_release, memory_scope_work_group);
    atomic_store_explicit(&count, 0, memory_order_relaxed, memory_scope_work_group);
    atomic_store_explicit(&real, 2.5f, memory_order_release, memory_scope_work_group);
  }
  plain[id] = id;
  work_group_barrier(one * CLK_LOCAL_MEM_FENCE);
  atomic_fetch_add_explicit((global atomic_uint *)out, 1, memory_order_relaxed, memory_scope_all_svm_devices);
  atomic_fetch_add_explicit(&sum, id, memory_order_acq_rel, memory_scope_work_group);
  bump(&count, 1);
  work_group_barrier(CLK_LOCAL_MEM_FENCE, memory_scope_all_svm_devices);
  if (id == 0) {
    out[1] = atomic_load_explicit(&sum, memory_order_acquire, memory_scope_work_group);
    out[2] = atomic_load_explicit(&count, memory_order_relaxed, memory_scope_work_group);
    out[3] = as_uint(atomic_exchange_explicit(&real, 1.0f, memory_order_acquire, memory_scope_work_group));
    uint expected = 24;
    out[4] = atomic_compare_exchange_strong_explicit(&count, &expected, 0, memory_order_acq_rel, memory_order_acquire,
                                                     memory_scope_work_group);
    out[5] = plain[23];
  }
}
