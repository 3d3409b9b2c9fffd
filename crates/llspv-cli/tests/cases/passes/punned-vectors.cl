// The first byte or word of a vector in each memory, where Mesa has no vector of that many bytes or words.
// RUN: --run-pass=punned-vectors --device=rusticl
// CHECK: getelementptr(<8 x i64>)*, i32 0, i32 0
// RUN: --device=rusticl
// EXPECT: 0xb1 0x9e3779b1 0xb1 0xb1 9
// ON: rusticl (the profile is its own)
constant long8 table[2] = {(long8)(8), (long8)(9)};

kernel void test(global uint *in, global uint *out) {
  volatile long8 wide = in[0];
  volatile long3 odd = in[0];
  local int3 shared;
  shared = in[0];
  barrier(CLK_LOCAL_MEM_FENCE);
  volatile private uchar *first = (volatile private uchar *)&wide;
  out[0] = *first;
  out[1] = *(volatile private uint *)&odd;
  out[2] = *(volatile local uchar *)&shared;
  out[3] = *(global uchar *)((global long8 *)in + (in[0] & 2));
  out[4] = *(constant uchar *)&table[in[0] & 1];
}
