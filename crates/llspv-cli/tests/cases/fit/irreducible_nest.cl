// A cycle with three ways in that holds one with two and a natural loop. Each work-item takes its own way through.
// CLANG: clang-22 -O0
// CLANG: clang-22 -O2
// GROUP: 12
// EXPECT: 0xaf8f3e33 0x2ad7d3e3 0x9b1e11b7 0xb50b9506 0x8be9fa7f 0xd958f938
// EXPECT: 0xa5d26808 0x90ff95a0 0x13255daf 0xe0e7d9b8 0xcb322e6e 0x23add2b8
// RUN: --device=rusticl
// ON: rusticl (the profile is its own)
// RUN: --device=opencl1.2
// ON: intel-cpu (one other driver will do)
kernel void test(global uint *in, global uint *out) {
  uint x = in[get_local_id(0)], fuel = 40;
  bool flag = x & 16;
  switch (x % 3) {
  case 0: goto first;
  case 1: goto second;
  default: goto third;
  }
first:
  x = x * 5 + 1;
  if (x & 64) goto right;
left:
  x ^= x >> 7;
  flag = !flag;
  if (--fuel == 0) goto done;
right:
  x += flag ? 77 : fuel;
  if (x & 8) goto left;
second:
  for (uint i = x & 3; i > 0; i--) x = x * 3 + i;
  if (--fuel == 0) goto done;
  if (x & 32) goto first;
third:
  x = ~x + fuel;
  if (x & 4) goto second;
  goto first;
done:
  out[get_local_id(0)] = x;
}
