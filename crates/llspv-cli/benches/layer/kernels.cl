#define QUEUE get_default_queue()
#define WAIT CLK_ENQUEUE_FLAGS_WAIT_KERNEL

kernel void fan(global uint *out, uint count) {
  for (uint child = 0; child < count; child++) enqueue_kernel(QUEUE, WAIT, ndrange_1D(1, 1), ^{ atomic_inc(out); });
}

void link(global uint *out, uint left) {
  if (left) enqueue_kernel(QUEUE, WAIT, ndrange_1D(1, 1), ^{ atomic_inc(out), link(out, left - 1); });
}

kernel void chain(global uint *out, uint count) { link(out, count); }

// Children with events, a marker and uneven groups, which add 8 in all.
kernel void mixed(global uint *out, uint count) {
  clk_event_t first, marker;
  enqueue_kernel(QUEUE, WAIT, ndrange_1D(5, 4), 0, NULL, &first, ^{ atomic_inc(out); });
  enqueue_marker(QUEUE, 1, &first, &marker);
  enqueue_kernel(QUEUE, WAIT, ndrange_1D(1, 1), 1, &marker, NULL, ^{ link(out, 3); });
  release_event(first);
  release_event(marker);
}

kernel void plain(global uint *out, uint count) { atomic_inc(out); }
