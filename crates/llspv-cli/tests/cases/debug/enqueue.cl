// Blocks keep their debug information, and still run, though clang then names the second differently.
// CLANG: clang-14 -O0 -g
// CLANG: clang-14 -O2 -g
// CLANG: clang-22 -O0 -g
// CLANG: clang-22 -O2 -g
// ON: intel-cpu pocl+layer rusticl+layer
// EXPECT: 0x9e3779b6 0x9e3779b7
// CHECK: OpString "__test_block_invoke"
// CHECK: OpEnqueueKernel
kernel void test(global uint *in, global uint *out) {
  uint captured = in[0];
  enqueue_kernel(get_default_queue(), CLK_ENQUEUE_FLAGS_WAIT_KERNEL, ndrange_1D(1), ^{ out[0] = captured + 5; });
  enqueue_kernel(get_default_queue(), CLK_ENQUEUE_FLAGS_WAIT_KERNEL, ndrange_1D(1), ^{ out[1] = captured + 6; });
}
