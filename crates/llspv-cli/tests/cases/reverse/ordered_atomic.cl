// The fences that order an atomic of OpenCL 1.2 have its scope. Rusticl refuses one for all devices.
// CLANG: clang-22 -O2
// RUN: | -r
// CHECK: fence syncscope("device") seq_cst
// CHECK: @_Z10atomic_add
// CHECK: fence syncscope("device") seq_cst
// EXPECT: 5 0
// RUN: | -r |
// EXPECT: 5 0
kernel void test(global uint *in, global uint *out) { out[1] = atomic_fetch_add((global atomic_uint *)out, 5); }
