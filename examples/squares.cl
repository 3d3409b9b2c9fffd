// One work-item launches eight more, and each of those squares a number.
kernel void test(global uint *in, global uint *out) {
  enqueue_kernel(get_default_queue(), CLK_ENQUEUE_FLAGS_WAIT_KERNEL, ndrange_1D(8), ^{
    size_t i = get_global_id(0);
    out[i] = in[i] * in[i];
  });
}
