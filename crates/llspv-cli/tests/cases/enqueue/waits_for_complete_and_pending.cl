// A wait list may hold an event that ended before the enqueuing kernel began, beside one that has not ended.
// CLANG: clang-22 -O2
// ON: pocl+layer rusticl+layer (Intel's runtime never starts such a command, from source either)
// EXPECT: 0x9e3779b1 0x3c6ef362 0xdaa66d13
kernel void test(global uint *in, global uint *out) {
  queue_t q = get_default_queue();
  clk_event_t complete;
  enqueue_kernel(q, CLK_ENQUEUE_FLAGS_NO_WAIT, ndrange_1D(1), 0, NULL, &complete, ^{ out[0] = in[0]; });
  enqueue_kernel(q, CLK_ENQUEUE_FLAGS_NO_WAIT, ndrange_1D(1), 1, &complete, NULL, ^{
    clk_event_t pending = create_user_event(), both[] = {complete, pending};
    enqueue_kernel(q, CLK_ENQUEUE_FLAGS_WAIT_KERNEL, ndrange_1D(1), 2, both, NULL, ^{ out[2] = out[0] + out[1]; });
    enqueue_kernel(q, CLK_ENQUEUE_FLAGS_NO_WAIT, ndrange_1D(1), ^{
      out[1] = in[1];
      set_user_event_status(pending, CL_COMPLETE);
      release_event(pending);
    });
    release_event(complete);
  });
}
