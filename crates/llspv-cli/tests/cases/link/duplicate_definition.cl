// CLANG: clang-22 -O2
// LINK: llspv
// ERROR: `twice`*in both*part1.bc and*part2.bc
uint twice(uint x) { return 2 * x; }
