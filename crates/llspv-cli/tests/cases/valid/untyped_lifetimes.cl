// CLANG: clang-22 -O2
// RUN:
// CHECK: OpLifetimeStart
// RUN: --spirv-ext=+SPV_KHR_untyped_pointers
// CHECK: OpUntypedVariableKHR
// CHECK-NOT: OpLifetime
void fill(uint *word);

kernel void test(global uint *out) {
  uint word;
  fill(&word);
  *out = word;
}
