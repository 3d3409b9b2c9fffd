// Each part uses a function and a variable of the other. Their static functions share a name, and stay apart.
// EXPECT: 41 22 9
// LINK: llspv
// RUN: --only-kernels
// CHECK-NOT: Import
// The second part goes in as SPIR-V.
// RUN: | --only-kernels
extern constant uint base, scale;
uint scaled(uint x);
uint offset(uint x);

#if PART == 1
constant uint base = 20;
static __attribute__((noinline)) uint step(uint x) { return x + 1; }
uint offset(uint x) { return step(x); }
kernel void test(global uint *in, global uint *out) {
  out[0] = step(scale * base);
  out[1] = scaled(in[0] & 0);
  out[2] = step(8);
}
#else
constant uint scale = 2;
static __attribute__((noinline)) uint step(uint x) { return x * scale; }
uint scaled(uint x) { return base + step(offset(x)); }
#endif
