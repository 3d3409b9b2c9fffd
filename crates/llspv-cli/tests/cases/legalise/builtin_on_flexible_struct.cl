// SPIR-V has no such struct, so its members are addressed by bytes. A builtin must still get its own kind of pointer.
// CLANG: clang-14 -O0
// CLANG: clang-14 -O2
// CLANG: clang-22 -O2
// EXPECT: 0 8 0x40000000 7
struct list { uint unused, count; float whole; uint items[0]; };

kernel void test(global uint *in, global uint *out) {
  global struct list *list = (global struct list *)out;
  list->unused = 0;
  list->count = 7;
  list->items[0] = atomic_inc(&list->count);
  fract(2.5f, &list->whole);
}
