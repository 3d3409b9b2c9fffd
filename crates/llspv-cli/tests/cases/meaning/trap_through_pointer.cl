// An indirect call stops its caller if the function that it reaches traps.
// CLANG: clang-22 -O0
// CLANG: clang-22 -O2
// RUN: --spirv-ext=+SPV_INTEL_function_pointers
// ON: intel-cpu (the others lack function pointers)
// EXPECT: 6 3 0
#pragma OPENCL EXTENSION __cl_clang_function_pointers : enable
typedef uint (*Function)(uint);
uint doubled(uint x) { return 2 * x; }
uint small(uint x) { if (x > 9) __builtin_trap(); return x; }
__attribute__((noinline)) uint apply(Function function, uint x) { return function(x); }
kernel void test(global uint *in, global uint *out) {
  out[0] = apply(in[0] ? doubled : small, 3);
  out[1] = apply(in[0] ? small : doubled, 3);
  out[2] = 1 + apply(in[0] ? small : doubled, 30);
}
