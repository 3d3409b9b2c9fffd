// A device that takes non-semantic debug information takes the extension that declares it.
// CLANG: clang-22 -O2 -g
// RUN: --device=rusticl
// CHECK: OpExtension "SPV_KHR_non_semantic_info"
// RUN: --device=rusticl | --check --device=rusticl
// CHECK-NOT: lacks
kernel void test(global uint *in, global uint *out) { out[0] = in[0]; }
