// The definition in one input takes the place of the declaration in the other.
// CLANG: clang-22 -O2
// LINK: llspv
// RUN: --run-pass=link
// CHECK: define i32 @twice(
// CHECK-NOT: declare*@twice
uint twice(uint x);

#if PART == 1
kernel void test(global uint *in, global uint *out) { out[0] = twice(in[0]); }
#else
uint twice(uint x) { return 2 * x; }
#endif
