// C++'s types and scopes, in each form.
// CLANG: clang-22 -cl-std=clc++2021 -O0 -g
// RUN:
// ON: intel-cpu pocl (Rusticl takes no OpenCL.DebugInfo.100)
// EXPECT: 0x9e3779bd
// CHECK: DebugTypeInheritance
// RUN: --spirv-debug-info-version=nonsemantic-shader-200
// ON: intel-cpu pocl (Rusticl has no program-scope variables with initialisers)
// EXPECT: 0x9e3779bd
// CHECK: DebugImportedEntity
// RUN: | -r
// CHECK: !DINamespace(name: "space"
// CHECK: !DIGlobalVariable(name: "shared", *declaration:
// CHECK: !DIEnumerator(name: "Low", value: -1)
// CHECK: DW_TAG_inheritance
// CHECK: DW_TAG_ptr_to_member_type
// CHECK: !DITemplateValueParameter(name: "N", *value: i32 3)
// CHECK: DW_TAG_rvalue_reference_type
// RUN: --spirv-debug-info-version=nonsemantic-shader-100 | -r
// CHECK: !DIImportedEntity(tag: DW_TAG_imported_module
// CHECK: !DICompositeType(tag: DW_TAG_structure_type, name: "List", *elements:
// CHECK-NOT: name: "List", *DIFlagFwdDecl
// RUN: --spirv-debug-info-version=nonsemantic-shader-200 | -r
// CHECK: !DINamespace(name: "inner", *exportSymbols: true)

namespace space {
int offset = 3;
enum class Level : char { Low = -1, High = 7 };
inline namespace inner { typedef float Real; }
}
using namespace space;

struct Base { int base; static __global int shared; };
__global int Base::shared;
struct List : Base {
  List *next;
  int List::*field;
  union { int whole; Real real; };
  int get() const { return base + whole; }
};
template <class T, int N> struct Row { T cells[N]; };
template <class T> T same(T &&value) { return value; }

kernel void test(global uint *in, global uint *out) {
  List list;
  list.base = in[0];
  list.whole = 1;
  Row<int, 3> row;
  volatile Level level = Level::High;
  row.cells[1] = list.get();
  out[0] = same(row.cells[1] + 1) + offset + (int)level;
}
