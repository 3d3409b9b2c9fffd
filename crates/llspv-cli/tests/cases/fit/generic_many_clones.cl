// A function that is called with more combinations of spaces than it may have clones, and returns one of its arguments.
// EXPECT: 0x111 0x112 0x113 0x121 0x122 0x123 0x131 0x132 0x133 0x211 0x222 0x333
// RUN: --device=rusticl
// CHECK-NOT: Generic
// ON: rusticl (the profile is its own)
static __attribute__((noinline)) uint *digits(uint *a, uint *b, uint *c, global uint *out) {
  *out = *a << 8 | *b << 4 | *c;
  return c;
}
#define ROW(a, b, n) *digits(a, b, g, out + n) = 1, *digits(a, b, &l, out + n + 1) = 2, *digits(a, b, &p, out + n + 2) = 3
kernel void test(global uint *in, global uint *out) {
  local uint l;
  global uint *g = in;
  uint p = 3;
  *g = 1, l = 2;
  ROW(g, g, 0), ROW(g, &l, 3), ROW(g, &p, 6);
  *digits(&l, g, g, out + 9) = 1, *digits(&l, &l, &l, out + 10) = 2, *digits(&p, &p, &p, out + 11) = 3;
}
