// No constant can stand for what the host passes.
// CLANG: clang-22 -O2
// RUN: --device=rusticl
// ERROR: has a string from a kernel's argument
kernel void test(constant char *name) { printf("%s!\n", name); }
