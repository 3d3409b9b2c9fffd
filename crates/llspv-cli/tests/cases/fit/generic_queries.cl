// Where pointers point, how they compare, and what becomes of null, with and without inference.
// EXPECT: 0x124 0x124 0x1240 1 0x1f 7 9
// RUN: --device=rusticl
// CHECK-NOT: Generic
// ON: rusticl (the profile is its own)
// RUN: --device=intel-cpu
// ON: intel-cpu (the profile is its own)
// RUN: --device=pocl
// ON: pocl (the profile is its own)
__attribute__((noinline)) uint space(uint *p) { return (to_global(p) != 0) + 2 * (to_local(p) != 0) + 4 * (to_private(p) != 0); }
__attribute__((noinline)) uint *from_local(local uint *p) { return p; }
__attribute__((noinline)) uint *next(uint *p) { return p + 1; }
kernel void test(global uint *in, global uint *out) {
  local uint shared[2];
  uint own[2] = {8, 9}, one = in[0] & 1;
  shared[0] = 7;
  uint *all[4] = {in, shared, own, 0};
  out[0] = space(in) << 8 | space(shared) << 4 | space(own);
  for (uint i = 0; i < 3; i++) out[1] = out[1] << 4 | space((uint *)((size_t)all[i * one] + 4 * one));
  for (uint i = 0; i < 4; i++) out[2] = out[2] << 4 | space(all[i * one]);
  out[3] = get_fence(all[one]) == CLK_LOCAL_MEM_FENCE && get_fence(all[one - 1]) == CLK_GLOBAL_MEM_FENCE;
  out[4] = (all[one] != all[2 * one]) | (all[one] == (uint *)shared) << 1 | (next(shared) - all[one] == 1) << 2 |
           (from_local(to_local(all[2 * one])) == all[3 * one]) << 3 | (from_local(shared) != 0) << 4;
  out[5] = *to_local(all[one]);
  out[6] = *next((private uint *)all[2 * one]);
}
