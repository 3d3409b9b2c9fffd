// CLANG: clang-14 -O0
// CLANG: clang-22 -O0
// EXPECT: 0x9e3779b1
// CHECK-NOT: llvm.
// CHECK-NOT: annotations.cl
// RUN:
// CHECK: UserSemantic "of a function"
// CHECK: UserSemantic "of a variable: 3"
// CHECK: UserSemantic "of a member"
// RUN: --spirv-max-version=1.2
// CHECK-NOT: UserSemantic
struct box { uint word __attribute__((annotate("of a member"))); };

__attribute__((annotate("of a function"))) uint first(global uint *in) { return in[0]; }

kernel void test(global uint *in, global uint *out) {
  struct box box __attribute__((annotate("of a variable", 3)));
  box.word = first(in);
  out[0] = box.word;
}
