// Variables that are never written, read directly, through calls, mixed with buffers, and through tables of pointers.
// EXPECT: 20 50 0x9e3779b1 30 6 7 40 1 500 20
// RUN: --device=rusticl
// CHECK-NOT: Generic
// ON: rusticl (the profile is its own)
global uint tens[4] = {10, 20, 30, 40};
const global uint small[3] = {5, 6, 7};
global uint *global rows[2] = {tens, &tens[2]};
global struct { char kind; const uint *first; } named[2] = {{1, tens}, {2, small + 1}};
global uint unused = 3;
global atomic_uint level = ATOMIC_VAR_INIT(20);
__attribute__((noinline)) uint sum(const uint *p) { return p[0] + p[1]; }
__attribute__((noinline)) uint first(const global uint *p) { return *p; }
kernel void test(global uint *in, global uint *out) {
  uint one = in[0] & 1;
  out[0] = tens[one];
  out[1] = sum(tens + one);
  out[2] = first(one ? in : tens);
  out[3] = first(rows[one]);
  out[4] = *named[one].first;
  out[5] = vload2(0, named[one].first).y;
  out[6] = first(one ? tens + 3 : in);
  out[7] = rows[one] == tens + 2 && to_global(named[one].first) != 0;
  switch (in[0] & 3) {
    case 0: out[8] = 77; break;
    case 1: out[8] = 500; break;
    case 2: out[8] = 3; break;
    default: out[8] = 41;
  }
  out[9] = atomic_load_explicit(&level, memory_order_relaxed, memory_scope_device);
}
