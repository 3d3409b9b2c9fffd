// Debug information goes, and the names of arguments stay.
// CLANG: clang-22 -O2 -g -cl-kernel-arg-info
// RUN:
// CHECK: DebugFunction
// RUN: --run-pass=strip-debug --strip-debug
// CHECK: @test(
// CHECK-NOT: dbg
// RUN: --strip-debug
// CHECK: OpName*"out"
// CHECK-NOT: Debug
// CHECK-NOT: OpLine
kernel void test(global uint *in, global uint *out) {
  uint next = in[0] + 1;
  out[0] = next;
}
