// Loads, stores, copies, atomics and builtins through pointers whose space is known only at run time.
// EXPECT: 17 18 19 0x111 0x333 0x666 0x36
// RUN: --device=rusticl
// CHECK-NOT: Generic
// ON: rusticl (the profile is its own)
typedef struct { uint a[5]; } Five;
__attribute__((noinline)) void copy(Five *to, const Five *from) { *to = *from; }
kernel void test(global uint *in, global uint *out) {
  local Five shared;
  Five own;
  uint one = in[0] & 1;
  Five *all[3] = {(global Five *)(out + 20), &shared, &own};
  for (uint i = 0; i < 3; i++) {
    uint *p = all[i * one]->a;
    vstore4((uint4)(i, 1, 2, 3), 0, p);
    p[4] = 10;
    atomic_fetch_add_explicit((atomic_uint *)p, 7, memory_order_relaxed, memory_scope_work_group);
    out[i] = p[0] + p[4];
    out[3] = out[3] << 4 | vload2(0, p).y;
    int *exponent = (int *)p + 2;
    frexp(4.0f * one, exponent);
    out[4] = out[4] << 4 | *exponent;
    uint expected = 3;
    atomic_compare_exchange_strong_explicit((atomic_uint *)p + 3, &expected, 6, memory_order_relaxed,
                                            memory_order_relaxed, memory_scope_work_group);
    out[5] = out[5] << 4 | p[3];
  }
  own.a[1] = 0x36;
  copy(all[one], all[2 * one]);
  copy(all[one - 1], all[one]);
  out[6] = out[21];
  for (uint i = 20; i < 25; i++) out[i] = 0;
}
