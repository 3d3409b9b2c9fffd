// An order that an access cannot have loses that half: acq_rel (8) becomes acquire (2) or release (4).
// The 768 on top of each names global and local memory.
// CLANG: clang-22 -O2
// CHECK: OpAtomicCompareExchange * %uint_776 %uint_770 %uint_5
// CHECK: OpAtomicFlagClear * %uint_772
// EXPECT: 5 0
kernel void test(global uint *in, global atomic_uint *out) {
  uint expected = 1;
  atomic_init(out, 1);
  atomic_init(out + 1, 1);
  atomic_compare_exchange_strong_explicit(out, &expected, 5, memory_order_acq_rel, memory_order_acq_rel);
  atomic_flag_clear_explicit((global atomic_flag *)out + 1, memory_order_acq_rel);
}
