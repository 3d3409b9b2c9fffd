#define QUEUE get_default_queue()
#define WAIT CLK_ENQUEUE_FLAGS_WAIT_KERNEL

// A status of 1 leaves the event unset.
kernel void wait_for_user(global uint *out, int status) {
  clk_event_t event = create_user_event();
  enqueue_kernel(QUEUE, WAIT, ndrange_1D(1), 1, &event, NULL, ^{ out[0] = 1; });
  enqueue_kernel(QUEUE, WAIT, ndrange_1D(1), ^{ out[1] = 1; });
  if (status != 1) set_user_event_status(event, status);
  release_event(event);
}

kernel void with_local(global uint *out, uint bytes) {
  enqueue_kernel(QUEUE, WAIT, ndrange_1D(1), ^(local void *memory) { out[0] = 1; }, bytes);
}

kernel void fill_queue(global uint *out) {
  while (!(out[0] = enqueue_kernel(QUEUE, WAIT, ndrange_1D(1), ^{ atomic_inc(out + 2); }))) out[1]++;
}

kernel void fill_events(global uint *out) {
  while (is_valid_event(create_user_event())) out[1]++;
  clk_event_t event;
  out[0] = enqueue_kernel(QUEUE, WAIT, ndrange_1D(1), 0, NULL, &event, ^{ out[2] = 1; });
}
