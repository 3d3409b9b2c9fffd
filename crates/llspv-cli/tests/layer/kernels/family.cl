#define QUEUE get_default_queue()
#define WAIT CLK_ENQUEUE_FLAGS_WAIT_KERNEL

uint launches;

// Each of four grandchildren adds `amount` to out[0], and last of all their parent's sibling copies that to out[1].
kernel void add(global uint *out, uint amount) {
  clk_event_t child;
  enqueue_kernel(QUEUE, WAIT, ndrange_1D(4), 0, NULL, &child, ^{
    enqueue_kernel(QUEUE, WAIT, ndrange_1D(1), ^{ atomic_add(out, amount); });
  });
  enqueue_kernel(QUEUE, WAIT, ndrange_1D(1), 1, &child, NULL, ^{ out[1] = out[0]; });
  release_event(child);
}

kernel void count(global uint *out) {
  enqueue_kernel(QUEUE, WAIT, ndrange_1D(1), ^{ out[0] = ++launches; });
}

kernel void on_queue(global uint *out, queue_t queue) {
  out[0] = enqueue_kernel(queue, WAIT, ndrange_1D(1), ^{ out[1] = 7; });
  out[2] = enqueue_kernel(QUEUE, WAIT, ndrange_1D(1), ^{ out[3] = 8; });
}

kernel void groups(global uint *out) {
  out[get_global_linear_id()] = get_group_id(1) * 1000 + get_group_id(0) * 100 + get_local_size(0) * 10 + get_local_size(1);
}
