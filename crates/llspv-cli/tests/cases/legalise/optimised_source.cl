// What clang itself makes of odd widths, with and without debug information.
// CLANG: clang-22 -O0
// CLANG: clang-22 -O2
// CLANG: clang-22 -O2 -g
// CLANG: clang-15 -O2 -g
// ON: intel-cpu pocl (Rusticl takes no OpenCL.DebugInfo.100)
// EXPECT: 0x19b318 0x57e29288 0xdaa66d 0x5c5581d4 0x5cf1f1bf 0xb
typedef unsigned _BitInt(24) u24;
typedef _BitInt(100) s100;
typedef struct { uchar a, b, c; } rgb;
typedef uint uint5 __attribute__((ext_vector_type(5)));

kernel void test(global uint *in, global uint *out) {
  u24 small = (u24)in[0] * (u24)in[1];
  s100 large = ((s100)in[2] << 30) * -(s100)in[3];
  rgb colour = ((global rgb *)in)[3];
  uint5 five = (uint5)(in[4]) * (uint5){1, 2, 3, 4, 5};
  ulong triangle = 0;
  for (ulong i = 0; i < (in[5] & 0xffff); i++) triangle += i;
  out[0] = (uint)(small >> 3);
  out[1] = (uint)(large / 1000003);
  ((global rgb *)(out + 2))[0] = colour;
  out[3] = five[in[6] % 5];
  out[4] = (uint)triangle;
  switch (in[7] & 3) { case 0: out[5] = 11; break; case 1: out[5] = 5; break; case 2: out[5] = 92; break; default: out[5] = 7; }
}
