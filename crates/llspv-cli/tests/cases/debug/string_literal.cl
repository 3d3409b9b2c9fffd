// Clang describes the literal as a variable with no name, and LLVM 14 wants one.
// CLANG: clang-22 -O0 -g
// RUN: | -r -S --llvm-version=14
// CHECK: DIGlobalVariable(name: "__unnamed"
// RUN: | -r -S --llvm-version=15
// CHECK: DIGlobalVariable(scope:
kernel void test(global uint *in, global uint *out) { printf("%u\n", in[0]); }
