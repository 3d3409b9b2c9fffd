// At -O0 every pointer lives in a variable, and still needs no cast.
// CLANG: clang-22 -O0
// CHECK-NOT: OpBitcast
// EXPECT: 0xdaa66d13
struct pair { uint first, second; };

static uint sum(global struct pair *pair) { return pair->first + pair->second; }

kernel void test(global struct pair *in, global uint *out) {
  global uint *result = in->first ? out : out + 1;
  *result = sum(in);
}
