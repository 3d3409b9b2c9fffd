// The events that a group waits for are behind a generic pointer.
// EXPECT: 0x9e3779b1
// RUN: --device=rusticl
// CHECK-NOT: Generic
// ON: rusticl (the profile is its own)
void wait(event_t *events) { wait_group_events(1, events); }
kernel void test(global uint *in, global uint *out) {
  local uint shared[4];
  event_t event = async_work_group_copy(shared, in, 4, 0);
  wait(&event);
  out[0] = shared[0];
}
