// A kernel that only stores halves runs on devices that have no half arithmetic.
// CLANG: clang-22 -O2
// CHECK: OpCapability Float16Buffer
// EXPECT: 0x3c00
kernel void test(global uint *in, global uint *out) { vstore_half(1.0f, 0, (global half *)out); }
