// Formats and strings that are selected, passed, returned, kept in tables, and cut at an offset.
// CLANG: clang-22 -O0
// CLANG: clang-22 -O2
// STDOUT: odd 177
// STDOUT: 100% two and no
// STDOUT: [cd] 5
// STDOUT: <ef>
// STDOUT: 89
// STDOUT: 789
// STDOUT: ter
// RUN: --device=rusticl
// ON: rusticl (the profile is its own)
// RUN: --device=pocl
// ON: pocl (the profile is its own)

constant char pairs[3][3] = {"ab", "cd", "ef"};

__attribute__((noinline)) static constant char *answer(int yes) { return yes ? "yes" : "no"; }

__attribute__((noinline)) void report(constant char *format, constant char *word, int n) { printf(format, word, n); }

kernel void test(global uint *in, global uint *out) {
  uint one = in[0] & 1;
  constant char *names[3];
  names[0] = "one";
  names[1] = "two";
  names[2] = "three";
  printf(one ? "odd %u\n" : "even %u\n", in[0] & 0xff);
  printf("100%% %s and %s\n", names[one], answer(!one));
  report("[%s] %d\n", pairs[one], 5);
  report("<%s>\n", pairs[one + 1], 0);
  for (constant char *digits = &"6789"[2]; digits[0] != '6'; digits -= one) printf("%s\n", digits);
  printf(&"letter\n"[3]);
}
