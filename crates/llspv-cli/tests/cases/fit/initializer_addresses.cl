// Addresses in the arrays and structs that initialise variables, which the kernel may then overwrite.
// EXPECT: 30 21 10
// RUN: --device=pocl
// ON: pocl (the profile is its own)
global uint tens[4] = {10, 20, 30, 40};
global uint *global rows[2] = {tens, &tens[2]};
global struct __attribute__((packed)) { char more; uint *first; } named[2] = {{0, tens}, {1, tens + 1}};
__attribute__((noinline)) uint row(uint index) { return *rows[index]; }
kernel void test(global uint *in, global uint *out) {
  uint one = in[0] & 1;
  out[0] = row(one);
  out[1] = *named[one].first + named[one].more;
  rows[one] = tens;
  out[2] = row(one);
}
