// A barrier is two calls below the kernel, in functions that are too large for a driver to inline unasked.
// CLANG: clang-22 -O0
// CLANG: clang-22 -O2
// RUN: --run-pass=barrier-calls --device=rusticl
// CHECK: @turn(
// RUN: --device=rusticl
// CHECK: %turn = OpFunction %uint Inline
// CHECK-NOT: %turn = OpFunction %uint DontInline
// GROUP: 24
// EXPECT: 6 8 10 12
// ON: rusticl (the profile is its own)
__attribute__((noinline)) void wait(void) { barrier(CLK_LOCAL_MEM_FENCE); }

__attribute__((noinline)) uint turn(local uint *ring, uint value, uint steps) {
  for (uint step = 0; step < steps; step++) {
    ring[get_local_id(0)] = value;
    wait();
    value = ring[(get_local_id(0) + 1) % get_local_size(0)];
    wait();
  }
  return value;
}

kernel void test(global uint *in, global uint *out) {
  local uint ring[24];
  out[get_local_id(0)] = 2 * turn(ring, get_local_id(0), 2 + (in[0] & 1));
}
