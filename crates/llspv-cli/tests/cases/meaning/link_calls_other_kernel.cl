// Two modules (-DPART=1 and 2): a kernel calls a kernel that the other defines; join with spirv-link or clLinkProgram.
// CLANG: clang-19 -O2
// CLANG: clang-22 -O2
// EXPECT: 0x9e3779b2
// RUN:
// LINK: driver
// RUN: --spirv-max-version=1.2
// LINK: spirv-link
kernel void step1(global uint *in, global uint *out);
#if PART != 2
kernel void test(global uint *in, global uint *out) { step1(in, out); }
#endif
#if PART != 1
kernel void step1(global uint *in, global uint *out) { out[0] = in[0] + 1; }
#endif
