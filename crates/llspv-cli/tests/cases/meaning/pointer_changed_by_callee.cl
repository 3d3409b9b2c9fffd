// A variable with one store in sight still changes when its address escapes. The block must make no difference.
// CLANG: clang-22 -O0
// RUN: --spirv-ext=+SPV_INTEL_function_pointers
// ON: intel-cpu (the others lack function pointers)
// EXPECT: 2 5
#pragma OPENCL EXTENSION __cl_clang_function_pointers : enable
typedef uint (*Function)(void);
uint one(void) { return 1; }
uint two(void) { return 2; }
void change(Function *function) { *function = two; }
kernel void test(global uint *in, global uint *out) {
  Function function = one;
  change(&function);
  out[0] = function();
  uint (^block)(void) = ^{ return 5u; };
  out[1] = block();
}
