// Clang fills `places` from a table in constant memory, in which neither PoCL nor the layer can put an address.
// CLANG: clang-22 -cl-std=CL2.0 -O0
// CLANG: clang-22 -cl-std=CL2.0 -O2 -g
// EXPECT: 0x1 0xc 0x3
// RUN: --device=pocl
// ON: pocl (the profile is its own)
// RUN: --spirv-max-version=1.4 --strip-debug
// ON: intel-cpu rusticl+layer (Rusticl has no variables of its own)
static uint a = 1, b[2] = {2, 3};

kernel void test(global uint *in, global uint *out) {
  uint *places[] = {&a, &b[0], 0, &b[1], &a, &a};
  *places[in[0] % 4] += 10;
  out[0] = a;
  out[1] = b[0];
  out[2] = b[1];
}
