// The pointer is written once and used after a barrier, where PoCL would store `out` in place of the 7.
// RUN: --run-pass=volatile-variables --device=pocl
// CHECK: store volatile
// CHECK: store volatile
// RUN: --device=pocl
// EXPECT: 7 0
// ON: pocl (the profile is its own)
kernel void test(global uint *in, global uint *out) {
  global uint *volatile slot = out;
  global uint *pointer = slot;
  barrier(CLK_GLOBAL_MEM_FENCE);
  if (in[0] != 0) *pointer = 7;
}
