// Blocks that are only called leave no function address behind, unless function pointers are allowed.
// EXPECT: 0x3c6ef362 3
// RUN:
// ON: intel-cpu pocl (Rusticl has no program-scope variables with initialisers)
// CHECK-NOT: FunctionPointer
// RUN: --spirv-ext=+SPV_INTEL_function_pointers
// ON: intel-cpu (the others have no function pointers)
// CHECK: OpConstantFunctionPointerINTEL
int (^const next)(int) = ^(int x) { return x + 1; };

kernel void test(global uint *in, global uint *out) {
  uint (^read)(int) = ^(int i) { return in[i]; };
  out[0] = read(1);
  out[1] = next(2);
}
