// Nothing runs after a trap, though it is deep in what the kernel calls and has code after it.
// CLANG: clang-14 -O0
// CLANG: clang-22 -O0 -g
// CLANG: clang-22 -O2
// RUN: --spirv-debug-info-version=nonsemantic-shader-100
// EXPECT: 1 7 0 0
// RUN: --spirv-ext=+all
// CHECK-NOT: OpAbortKHR
// CHECK: OpEntryPoint
// RUN: --spirv-ext=+SPV_KHR_abort
// CHECK: OpAbortKHR %uint %uint_0
__attribute__((noinline)) static void fail(global uint *out) { __builtin_trap(); out[3] = 0xbad; }
__attribute__((noinline)) uint checked(uint index, global uint *out) { if (index >= 4) fail(out); return index + 4; }
kernel void test(global uint *in, global uint *out) {
  out[0] = 1;
  out[1] = checked(in[0] & 3 | 3, out);
  out[2] = checked(in[0], out);
  out[3] = 0xbad;
}
