// A function with over 255 parameters takes the rest in a struct, alike where it is imported and where it is defined.
// It still gets its own copy of a struct that is passed by value.
// CLANG: clang-14 -O0
// CLANG: clang-22 -O2
// EXPECT: 0x24040a33 0x9e3779b1 7
// RUN:
// RUN:
// LINK: spirv-link
typedef struct { uint first, second[3]; } Record;

#define FOUR(F, p) F(p##0) F(p##1) F(p##2) F(p##3)
#define SIXTEEN(F, p) FOUR(F, p##0) FOUR(F, p##1) FOUR(F, p##2) FOUR(F, p##3)
#define SIXTY_FOUR(F, p) SIXTEEN(F, p##0) SIXTEEN(F, p##1) SIXTEEN(F, p##2) SIXTEEN(F, p##3)
#define ALL(F) SIXTY_FOUR(F, 1) SIXTY_FOUR(F, 2) SIXTY_FOUR(F, 3) SIXTY_FOUR(F, 4) FOUR(F, 5)
#define PARAMETER(n) uint x##n,
#define ARGUMENT(n) n,
#define MIX(n) hash = hash * 31 + x##n;

uint mix_all(ALL(PARAMETER) Record record, char negative, bool flag, global uint *to);

#if PART != 2
kernel void test(global uint *in, global uint *out) {
  Record record = {in[0], {1, 2, 3}};
  out[0] = mix_all(ALL(ARGUMENT) record, -3, in[0] & 1, out + 2);
  out[1] = record.first;
}
#endif

#if PART != 1
__attribute__((noinline)) uint mix_all(ALL(PARAMETER) Record record, char negative, bool flag, global uint *to) {
  uint hash = record.first;
  ALL(MIX)
  *(volatile private uint *)&record.first = 0;
  *to = record.second[2] + flag - negative;
  return hash;
}
#endif
