kernel void read(global uint4 *out, read_only image2d_t image) {
  enqueue_kernel(get_default_queue(), CLK_ENQUEUE_FLAGS_WAIT_KERNEL, ndrange_1D(1), ^{ *out = read_imageui(image, (int2)0); });
}
