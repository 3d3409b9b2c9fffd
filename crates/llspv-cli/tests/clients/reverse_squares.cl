kernel void test(global uint *in, global uint *out) {
  local uint squares[8];
  size_t i = get_global_id(0);
  squares[i] = i * i;
  barrier(CLK_LOCAL_MEM_FENCE);
  atomic_add(out + i, squares[7 - i]);
}
