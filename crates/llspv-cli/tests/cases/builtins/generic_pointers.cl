// Questions about generic pointers, and printf.
// ON: intel-cpu pocl (Rusticl has generic pointers only where it infers their space)
// STDOUT: 9e3779b1 1,2 text
// CLANG: clang-14 -O0
// CLANG: clang-22 -O2
// EXPECT: 0x00000001 0x00000002 0x00000004 0x3c6ef362 0x00000002
// RUN:
// RUN: | -r --spirv-target-env=CL2.0 |
// RUN: | -r --spirv-target-env=SPV-IR |
static uint spaces(uint *pointer) {
  return (to_global(pointer) != 0) + 2 * (to_local(pointer) != 0) + 4 * (to_private(pointer) != 0);
}

kernel void test(global uint *in, global uint *out) {
  local uint shared;
  uint own = 3;
  out[0] = spaces(in) & 1;
  out[1] = spaces(&shared) & 2;
  out[2] = spaces(&own) & 4;
  out[3] = *to_global((uint *)in + 1);
  out[4] = get_fence((uint *)in) & CLK_GLOBAL_MEM_FENCE;
  printf("%x %v2hld %s\n", in[0], (int2)(1, 2), "text");
}
