// CLANG: clang-22 -O2
// LINK: llspv
// ERROR: `twice`
// ERROR: part1.bc
// ERROR: part2.bc
#if PART == 1
uint twice(uint x);
kernel void test(global uint *in, global uint *out) { out[0] = twice(in[0]); }
#else
float twice(float x) { return 2 * x; }
#endif
