// An optimiser can lead the first work-item past the test for the second barrier. One that is never skipped is harmless.
// CLANG: clang-22 -O2
// RUN: --run-pass=conditional-barriers --device=pocl
// CHECK: @test(
// CHECK: load volatile
// RUN: --device=pocl --only-kernels=unconditional
// CHECK: OpControlBarrier
// CHECK-NOT: Volatile
// RUN: --device=pocl
// GROUP: 4
// EXPECT: 1 0 0 0 4 3 2 1 0
// ON: pocl (the profile is its own)
kernel void test(global uint *in, global uint *out) {
  local uint ring[4];
  size_t id = get_global_id(0);
  int round = in[0] & 1 ? 1 : 2;
  ring[id] = id + 1;
  barrier(CLK_LOCAL_MEM_FENCE);
  uint value = ring[3 - id];
  if (id == 0 && round < 2) atomic_inc(out);
  out[round * 4 + id] = value;
  if (round == 2) {
    barrier(CLK_GLOBAL_MEM_FENCE);
    if (id == 0) out[1] = out[9];
  }
}

kernel void unconditional(global uint *out, uint count) {
  if (get_local_id(0) < count) atomic_inc(out);
  barrier(CLK_GLOBAL_MEM_FENCE);
}
