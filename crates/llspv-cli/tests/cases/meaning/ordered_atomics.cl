// An ordered atomic names the memory that it orders, or Mesa writes no barrier. 0x300 is global and local memory.
// CLANG: clang-22 -O2 -cl-std=CL3.0
// CHECK: OpAtomicStore * %uint_1 %uint_772
// CHECK: OpAtomicLoad * %uint_1 %uint_770
// CHECK: OpAtomicIAdd * %uint_1 %uint_0
// EXPECT: 1 1
__attribute__((noinline)) void publish(atomic_uint *flag) {
  atomic_store_explicit(flag, 1, memory_order_release, memory_scope_device);
}
kernel void test(global uint *in, global uint *out) {
  global atomic_uint *flag = (global atomic_uint *)out;
  publish(flag);
  uint seen = atomic_load_explicit(flag, memory_order_acquire, memory_scope_device);
  atomic_fetch_add_explicit(flag + 1, seen, memory_order_relaxed, memory_scope_device);
}
