// A search loop, of which the vectoriser makes llvm.experimental.cttz.elts.
// CLANG: clang-22 -O2
// EXPECT: 1
kernel void test(global uint *in, global uint *out) {
  uint bits = in[0], found = 99;
  for (uint i = 0; i < 32; i++)
    if ((bits >> i & 1) == 0) { found = i; break; }
  out[0] = found;
}
