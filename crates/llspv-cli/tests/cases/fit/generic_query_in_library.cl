// Another module may pass a pointer without a tag, and these drivers would say that it is into local memory.
// CLANG: clang-22 -O2
// RUN: --device=intel-cpu
// ERROR: the device cannot tell which memory this generic pointer points into
// RUN: --device=pocl
// ERROR: link the modules first
// RUN: --device=intel-gpu
// CHECK: OpGenericCastToPtrExplicit
bool is_local(int *p) { return to_local(p) != 0; }
