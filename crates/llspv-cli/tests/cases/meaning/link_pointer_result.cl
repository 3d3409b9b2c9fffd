// Two modules (-DPART=1 and 2) share functions with pointer arguments and a constant table; join with spirv-link or clLinkProgram.
// CLANG: clang-22 -O0
// CLANG: clang-22 -O2
// LINK: spirv-link
// EXPECT: 0xdaa66d13 0x0000001e 0x78dde6c4
typedef struct { uint a, b; } Pair;
void sum(const Pair *p, global uint *to);
global uint *nth(global uint *base, int n);
extern constant uint table[4];
#if PART != 2
kernel void test(global uint *in, global uint *out) {
  Pair p = {in[0], in[1]};
  sum(&p, out);
  out[1] = table[in[1] & 3];
  out[2] = *nth(in, 3);
}
#endif
#if PART != 1
constant uint table[4] = {10, 20, 30, 40};
void sum(const Pair *p, global uint *to) { *to = p->a + p->b; }
global uint *nth(global uint *base, int n) { return base + n; }
#endif
