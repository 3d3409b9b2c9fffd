// Each use of an instruction gets the overload for its own types and literals, whichever came before it.
// CLANG: clang-22 -O0
// RUN: | -r
// CHECK: call spir_func i32 @_Z3maxii(
// CHECK: call spir_func i32 @_Z3maxjj(
// CHECK: call spir_func i64 @_Z3maxll(
// CHECK: call spir_func i32 @_Z3maxii(
// CHECK: call spir_func <2 x i32> @_Z6vload2m
// CHECK: call spir_func <4 x i32> @_Z6vload4m
// EXPECT: 0x2 0xfffffffd 0x1 0x5 0x2 0x5

kernel void test(global const uint *in, global uint *out) {
  volatile int small = -3, large = 2;
  out[0] = max(small, large);
  out[1] = max((uint)small, (uint)large);
  out[2] = max((long)small, (long)large << 31) >> 32;
  out[3] = max(large, large - small);
  out[4] = vload2(0, out).x;
  out[5] = vload4(0, out).w;
}
