// Each execution of an alloca gives new memory: a list built on the stack.
// CLANG: clang-22 -O0
// CLANG: clang-22 -O2
// RUN: --spirv-ext=+SPV_INTEL_variable_length_array
// ON: intel-cpu (Rusticl lacks the extension, and PoCL gives an optimised loop one array for all its rounds)
// EXPECT: 4 3 2 1
// RUN:
// ERROR: an `alloca` in a loop*SPV_INTEL_variable_length_array
struct Node { private struct Node *next; uint value; };
kernel void test(global uint *in, global uint *out) {
  private struct Node *head = 0;
  for (uint i = 1; i <= 4 + (in[0] == 0); i++) {
    private struct Node *node = __builtin_alloca(sizeof *node);
    node->next = head, node->value = i, head = node;
  }
  for (int i = 0; i < 4; i++, head = head->next) out[i] = head->value;
}
