// Ordinary loops, with the vectorisers made to work on them. The values are those of the unoptimised source.
// CLANG: clang-22 -O3 -mllvm -force-vector-width=4
// CLANG: clang-22 -O2 -mllvm -force-vector-width=8 -mllvm -force-vector-interleave=2 -mllvm -prefer-predicate-over-epilogue=predicate-dont-vectorize -mllvm -force-tail-folding-style=data-and-control
// EXPECT: 9 0xf 0x16 0x16 0x98c47536 0xc 1 0xffff9685 0xd4f 0x6e2ac0e 0xd9eb36a7 0xda4 0xf3 0xbd96529d 0x36c2a1a0 0xabd9e447 0x32e8f4fd 0x8e4bbd1 0x6d8dc880 0xc448495f 0x46cdb292 0x1c5720b7 0xc9b3eb11 0x6432b7ea 0 0 0 0 0 0 0 0 0 0 0 0 0 0xb5 0 0 0x8f 0 0 0x6a 0 0xa7 0x45 0 0 0 0 0 0 0x98 0 0 0x73 0 0 0 0 0 0 0
#define N 32
#define EACH for (int i = 0; i < n; i++)

kernel void test(global uint *restrict in, global uint *restrict out) {
  int n = 20 + in[0] % 7, next = 0;
  uint a[N], b[N], c[2 * N] = {0};
  uchar bytes[N];
  for (int i = 0; i < N; i++) { a[i] = in[i]; b[i] = in[i + N] >> 29; bytes[i] = in[i] >> 11; }
#define KEEP(value) out[next++] = (value)
#define KEEP_ALL(array, count) { uint hash = 0; for (int i = 0; i < count; i++) hash = hash * 31 + array[i]; KEEP(hash); }

  // Searches.
  { int at = -1; for (int i = 0; i < N; i++) if (b[i] == 7) { at = i; break; } KEEP(at); }
  { int i = 0; while (i < N && bytes[i] < 240) i++; KEEP(i); }
  { int i = 0; for (; i < N; i++) if (a[i] % 8 == b[i]) break; KEEP(i); }
  { int last = -1; EACH if (b[i] > 5) last = i; KEEP(last); }
  { uint last = 7; EACH if (b[i] == 2) last = a[i]; KEEP(last); }
  { uint least = -1; int at = 0; EACH if (a[i] < least) { least = a[i]; at = i; } KEEP(at); }
  { bool any = false; EACH any |= a[i] < 1u << 28; KEEP(any); }

  // Reductions.
  { int dot = 0; EACH dot += (char)bytes[i] * (char)a[i]; KEEP(dot); }
  { uint distance = 0; EACH distance += abs((int)bytes[i] - (int)b[i]); KEEP(distance); }
  { ulong sum = 0; EACH if (b[i] & 1) sum += a[i]; KEEP(sum >> 8); }
  { uint bits = 0; EACH bits ^= a[i] << b[i] | a[i] >> (31 - b[i]); KEEP(bits); }
  { float sum = 0; EACH sum += bytes[i]; KEEP(sum); }
  { float most = 0; EACH most = __builtin_fmaxf(most, bytes[i]); KEEP(most); }

  // Guarded work, strides, recurrences and indirection.
  EACH if (b[i]) c[i] = a[i] / b[i];
  KEEP_ALL(c, N);
  EACH c[i] = b[i] > 3 ? (int)a[i] % (int)(b[i] - 3) : 1;
  KEEP_ALL(c, N);
  EACH { c[2 * i] = a[i] + 1; c[2 * i + 1] = b[i]; }
  KEEP_ALL(c, 2 * N);
  for (int i = 0; i < n - 8; i++) b[i] += c[3 * i] - c[3 * i + 1] + c[3 * i + 2];
  KEEP_ALL(b, N);
  EACH c[i] = a[n - 1 - i];
  KEEP_ALL(c, N);
  { uint before = 3; EACH { c[i] = a[i] - before; before = a[i]; } KEEP_ALL(c, N); }
  EACH c[bytes[i] % 8] += 1;
  KEEP_ALL(c, N);
  { int kept = 0; EACH if (bytes[i] & 2) c[kept++] = a[i]; KEEP_ALL(c, N); }
  EACH c[i] = in[bytes[i] % 64];
  KEEP_ALL(c, N);
  EACH { uint sum = bytes[i] + (a[i] & 255); bytes[i] = sum > 255 ? 255 : sum; }
  KEEP_ALL(bytes, N);
  EACH c[i] = 0x01020304;
  KEEP_ALL(c, N);
  EACH if (bytes[i] < 200) out[32 + i] = a[i] >> 24;
}
