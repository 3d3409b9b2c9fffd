// The addresses of two variables in local memory are stored side by side, which an optimiser makes one constant of.
// RUN: --run-pass=local-addresses --device=pocl
// CHECK: load volatile
// RUN: --device=pocl
// EXPECT: 5 6
// ON: pocl (the profile is its own)
kernel void test(global uint *in, global uint *out) {
  local uint first, second;
  first = 5, second = 6;
  *(global ulong2 *)(out + 4) = (ulong2)((ulong)&first, (ulong)&second);
  for (int i = 0; i < 2; i++) out[i] = *(local uint *)((volatile global ulong *)(out + 4))[i];
}
