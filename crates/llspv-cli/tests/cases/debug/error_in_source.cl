// An error gives its place in the source, and the calls that were inlined on the way there.
// CLANG: clang-22 -O2 -g
// ERROR: in the source at *error_in_source.cl:7:3
// ERROR: inlined at *error_in_source.cl:11:3

static void pause(void) {
  __asm__ volatile("pause");
}

kernel void test(global uint *in, global uint *out) {
  pause();
}
