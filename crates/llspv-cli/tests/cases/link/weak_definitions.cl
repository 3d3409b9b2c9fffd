// An external definition prevails over a weak one that comes first, and of two weak ones the first.
// CLANG: clang-22 -O0
// CLANG: clang-22 -O2
// EXPECT: 2 10
// LINK: llspv
#if PART == 1
__attribute__((weak)) uint overridden(void) { return 1; }
__attribute__((weak)) uint both_weak(void) { return 10; }
kernel void test(global uint *in, global uint *out) {
  out[0] = overridden();
  out[1] = both_weak();
}
#else
uint overridden(void) { return 2; }
__attribute__((weak)) uint both_weak(void) { return 20; }
#endif
