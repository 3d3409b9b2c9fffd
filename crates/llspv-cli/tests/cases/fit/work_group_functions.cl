// Each work-item checks every work-group function against a loop over the values of all. `out` counts the work-items
// that ran, and then the wrong answers for each type. The groups span several sub-groups, and one spans three chunks.
// CLANG: clang-22 -O1
// RUN: --device=rusticl
// CHECK-NOT: OpGroup
// GROUP: 7 5 2
// ON: rusticl (the profile is its own)
// EXPECT: 70 0 0 0 0 0
// RUN: --device=rusticl
// GROUP: 531
// ON: rusticl (the profile is its own)
// EXPECT: 531 0 0 0 0 0
// RUN: --device=opencl3.0
// GROUP: 29 9
// ON: intel-cpu pocl (Rusticl has run it)
// EXPECT: 261 0 0 0 0 0

#define ID (get_local_id(0) + get_local_size(0) * (get_local_id(1) + get_local_size(1) * get_local_id(2)))
#define SIZE (get_local_size(0) * get_local_size(1) * get_local_size(2))
#define ADD(x, y) ((x) + (y))

// Small enough for sums of floats to be exact in any order.
static int value(uint id) { return (int)((id + 1) * 2654435761u) >> 20; }

#define CHECK(T, op, combine, identity)                                           \
  {                                                                               \
    T before = identity, all = identity;                                          \
    for (uint id = 0; id < SIZE; id++) {                                          \
      before = id == ID ? all : before;                                           \
      all = combine(all, (T)value(id));                                           \
    }                                                                             \
    wrong += work_group_reduce_##op(own) != all;                                  \
    wrong += work_group_scan_exclusive_##op(own) != before;                       \
    wrong += work_group_scan_inclusive_##op(own) != combine(before, own);         \
  }

#define FUNCTION(T, checks)                                                       \
  __attribute__((noinline)) static uint check_##T(void) {                         \
    T own = value(ID);                                                            \
    uint wrong = 0;                                                               \
    checks;                                                                       \
    return wrong;                                                                 \
  }

FUNCTION(int, CHECK(int, add, ADD, 0) CHECK(int, min, min, INT_MAX))
FUNCTION(ulong, CHECK(ulong, max, max, 0))
FUNCTION(float, CHECK(float, max, fmax, -INFINITY))

kernel void test(global uint *in, global uint *out) {
  size_t x = get_local_size(0) - 2, y = get_local_size(1) - 1, z = get_local_size(2) - 1;
  uint wrong[] = {check_int(), check_ulong(), check_float(), 0, 0};
  wrong[3] += work_group_broadcast(value(ID), x) != value(x);
  wrong[3] += work_group_broadcast(value(ID), x, y) != value(x + y * get_local_size(0));
  wrong[3] += work_group_broadcast((long)value(ID), x, y, z) != value(SIZE - 2);
  wrong[4] += !work_group_any(ID == SIZE - 1) + !!work_group_any(ID == SIZE);
  wrong[4] += !work_group_all(ID < SIZE) + !!work_group_all(ID != SIZE - 3);
  atomic_inc(out);
  for (int i = 0; i < 5; i++) atomic_add(out + 1 + i, wrong[i]);
}
