// A child with a loop that all its work-items run alike, and a variable that is set on one path only.
// CLANG: clang-22 -O2
// ON: intel-cpu pocl+layer rusticl+layer
// EXPECT: 0x00000004 0x00000004 0x6526afd1 0x00000004
kernel void test(global uint *in, global uint *out) {
  enqueue_kernel(get_default_queue(), CLK_ENQUEUE_FLAGS_NO_WAIT, ndrange_1D(4, 4), ^{
    uint hash = 0, ticket;
    for (uint i = 0; i < (in[1] & 7); i++) hash = hash * 31 + in[i];
    if (atomic_inc(out) < 9) ticket = atomic_inc(out + 1);
    atomic_inc(out + 3);
    if (ticket == 0) out[2] = hash;
  });
}
