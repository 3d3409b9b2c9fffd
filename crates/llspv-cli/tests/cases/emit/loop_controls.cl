// CLANG: clang-22 -O0
// CLANG: clang-14 -O0
// CHECK: OpLoopMerge * PartialCount 4
// CHECK: OpLoopMerge * DontUnroll
// CHECK: OpLoopMerge * Unroll
// EXPECT: 28 28 28
kernel void test(global uint *in, global uint *out) {
  uint i = 0;
#pragma unroll 4
  for (i = 0; i < 8; i++) out[0] += i;
#pragma nounroll
  do out[1] += --i; while (i);
#pragma unroll
  while (true) {
    if (i & 1) out[2] += i; else out[2] += i;
    if (++i == 8) break;
  }
}
