// Each form of debug information is valid, runs right, and comes back.
// CLANG: clang-14 -O0 -g
// CLANG: clang-14 -O2 -g
// CLANG: clang-22 -O0 -g
// CLANG: clang-22 -O2 -g
// ON: intel-cpu pocl (Rusticl takes no OpenCL.DebugInfo.100, and no generic pointers in memory)
// RUN:
// EXPECT: 0x9e3779b4 0x16 0x7
// CHECK: OpExtInstImport "OpenCL.DebugInfo.100"
// CHECK: DebugCompilationUnit
// CHECK: DebugTypeComposite * Structure
// CHECK: DebugScope
// CHECK: OpLine
// CHECK-NOT: SPV_KHR_non_semantic_info
// RUN: --spirv-debug-info-version=nonsemantic-shader-100
// EXPECT: 0x9e3779b4 0x16 0x7
// CHECK: OpExtension "SPV_KHR_non_semantic_info"
// CHECK: OpExtInstImport "NonSemantic.Shader.DebugInfo.100"
// CHECK: DebugEntryPoint
// CHECK: DebugFunctionDefinition
// RUN: --spirv-debug-info-version=nonsemantic-shader-200
// EXPECT: 0x9e3779b4 0x16 0x7
// CHECK: OpExtInstImport "NonSemantic.Shader.DebugInfo.200"
// RUN: --spirv-debug-info-version=legacy -S
// CHECK: OpExtInstImport "SPIRV.debug"
// CHECK: DebugLocalVariable
// RUN: --spirv-debug-info-version=legacy -S | -r
// CHECK: !DIGlobalVariable(name: "weights", *line: 37
// CHECK: !DILocalVariable(name: "total", *line: 41
// RUN: --spirv-max-version=1.4 | -r --spirv-target-env=CL2.0
// EXPECT: 0x9e3779b4 0x16 0x7
// CHECK: define spir_kernel void @test(*!dbg

enum Colour { RED = -1, GREEN = 7 };
typedef struct Node { struct Node *next; uint value; enum Colour colour; } Node;
typedef struct { float8 wide; uchar3 narrow; short grid[2][3]; } Shapes;
constant uint weights[3] = {1, 2, 19};

uint sum(const Node *node) {
  // The list ends at null.
  uint total = 0;
  for (; node; node = node->next)
    total += node->value;
  return total;
}

kernel void test(global uint *in, global uint *out) {
  Node last = {0, 3, GREEN}, first = {&last, in[0], RED};
  Shapes shapes;
  local uint scratch;
  out[0] = sum(&first);
  scratch = 0;
  for (int index = 0; index < 3; index++) {
    shapes.grid[1][index] = weights[(index + in[1]) % 3];
    scratch += shapes.grid[1][index];
  }
  out[1] = scratch;
  out[2] = first.next->colour;
}
