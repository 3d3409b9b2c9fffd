// A generic pointer converts to a pointer to any space, but not to a number.
// CLANG: clang-22 -O2
// LINK: llspv
// ERROR: `first` is `i32 (ptr addrspace(4))` in *part1.bc, but `i32 (i64)` in *part2.bc
#if PART == 1
uint first(uint *words);
kernel void test(global uint *in, global uint *out) { out[0] = first(in); }
#else
uint first(ulong bits) { return bits; }
#endif
