// The builtins that `llspv -r` calls in a program of integers, for one work-item on the host. They are compiled for SPIR,
// so that their names and parameters are those of the calls.

#define BUILTIN __attribute__((overloadable))
#define VECTOR(T, N) T __attribute__((ext_vector_type(N)))

#define LANEWISE(N, R, name, parameters, arguments)    \
  BUILTIN VECTOR(R, N) name parameters {               \
    VECTOR(R, N) result;                               \
    for (int i = 0; i < N; i++) result[i] = name arguments; \
    return result;                                     \
  }
#define ONE(N, R, name, T) LANEWISE(N, R, name, (VECTOR(T, N) a), (a[i]))
#define TWO(N, R, name, T) LANEWISE(N, R, name, (VECTOR(T, N) a, VECTOR(T, N) b), (a[i], b[i]))
#define VECTORS(form, ...) \
  form(2, __VA_ARGS__) form(3, __VA_ARGS__) form(4, __VA_ARGS__) form(8, __VA_ARGS__) form(16, __VA_ARGS__)

#define UNARY(R, name, T, value) BUILTIN R name(T a) { return value; } VECTORS(ONE, R, name, T)
#define BINARY(R, name, T, value) BUILTIN R name(T a, T b) { return value; } VECTORS(TWO, R, name, T)

#define CLAMPED(value, least, most) (value < least ? least : value > most ? most : value)

// U is T without a sign, and W has twice the bits.
#define INTEGERS(T, U, W, bits, least, most)                                         \
  UNARY(U, abs, T, a < 0 ? -(U)a : a)                                                \
  UNARY(T, clz, T, __builtin_clzg((U)a, bits))                                       \
  UNARY(T, ctz, T, __builtin_ctzg((U)a, bits))                                       \
  UNARY(T, popcount, T, __builtin_popcountg((U)a))                                   \
  BINARY(T, min, T, a < b ? a : b)                                                   \
  BINARY(T, max, T, a < b ? b : a)                                                   \
  BINARY(T, add_sat, T, CLAMPED((long long)a + b, least, most))                       \
  BINARY(T, sub_sat, T, CLAMPED((long long)a - b, least, most))                       \
  BINARY(T, mul_hi, T, (W)a * b >> bits)                                             \
  BINARY(T, rotate, T, (U)a << (b & bits - 1) | (U)a >> (-(U)b & bits - 1))

#define WITH_AND_WITHOUT_SIGN(T, W, bits)                                                         \
  INTEGERS(T, unsigned T, W, bits, -((long long)1 << bits - 1), ((long long)1 << bits - 1) - 1)     \
  INTEGERS(unsigned T, unsigned T, unsigned W, bits, 0, ((long long)1 << bits) - 1)

WITH_AND_WITHOUT_SIGN(char, int, 8)
WITH_AND_WITHOUT_SIGN(short, int, 16)
WITH_AND_WITHOUT_SIGN(int, long, 32)
WITH_AND_WITHOUT_SIGN(long, long long, 64)

#define CONVERSION(N, R, name, T) \
  BUILTIN VECTOR(R, N) convert_##name##N(VECTOR(T, N) a) { return __builtin_convertvector(a, VECTOR(R, N)); }
#define CONVERSIONS(R, T)                                                               \
  VECTORS(CONVERSION, R, R, T) VECTORS(CONVERSION, R, R, unsigned T)                    \
  VECTORS(CONVERSION, unsigned R, u##R, T) VECTORS(CONVERSION, unsigned R, u##R, unsigned T)
#define CONVERSIONS_TO(R) CONVERSIONS(R, char) CONVERSIONS(R, short) CONVERSIONS(R, int) CONVERSIONS(R, long)

CONVERSIONS_TO(char)
CONVERSIONS_TO(short)
CONVERSIONS_TO(int)
CONVERSIONS_TO(long)

// With PoCL's profile, these decide which work-item stores the addresses in initialisers.
BUILTIN int atomic_add(volatile global int *place, int value) { return __sync_fetch_and_add(place, value); }
BUILTIN int atomic_xchg(volatile global int *place, int value) { return __sync_swap(place, value); }
BUILTIN int atomic_cmpxchg(volatile global int *place, int old, int value) {
  return __sync_val_compare_and_swap(place, old, value);
}
