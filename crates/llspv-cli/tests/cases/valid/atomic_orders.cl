// Source may ask for orders that SPIR-V forbids: more on failure than on success, or a store that acquires.
// CLANG: clang-22 -O2
// CHECK: OpAtomicCompareExchange
// EXPECT: 5 1 5
kernel void test(global uint *in, global atomic_uint *out) {
  uint expected = 0;
  bool swapped = atomic_compare_exchange_strong_explicit(out, &expected, 5, memory_order_relaxed, memory_order_seq_cst);
  atomic_store_explicit(out + 1, swapped, memory_order_acq_rel);
  atomic_store_explicit(out + 2, atomic_load_explicit(out, memory_order_acq_rel), memory_order_relaxed);
}
