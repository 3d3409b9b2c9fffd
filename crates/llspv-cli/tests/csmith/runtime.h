// Stands in for Csmith's runtime, which needs a C library. It is both C and OpenCL C.

#include <limits.h>
#include <stdint.h>

#ifdef __OPENCL_C_VERSION__
#pragma OPENCL EXTENSION __cl_clang_bitfields : enable
#define KERNEL kernel void test(global uint32_t *in, global uint64_t *out)
#define LOCAL local
#elif defined __SPIR__
#define GLOBAL __attribute__((opencl_global))
#define KERNEL __attribute__((device_kernel)) void test(GLOBAL uint32_t *in, GLOBAL uint64_t *out)
#else
#define KERNEL void test(uint32_t *in, uint64_t *out)
#define LOCAL
#endif

// What the installed header of guarded arithmetic asks for.
#define STATIC static
#define FUNC_NAME(name) safe_##name
#define UNDEFINED(value) (value)
#define LOG_INDEX
#define LOG_EXEC
#define UNSAFE_FLOAT
#include <csmith/safe_math.h>

// Csmith takes this for a builtin of every target.
#define __builtin_ia32_crc32qi(sum, byte) ((uint32_t)(sum) * 31 + (uint8_t)(byte))

// It may give these a zero.
#define __builtin_clz(x) __builtin_clzg((uint32_t)(x), 32)
#define __builtin_ctz(x) __builtin_ctzg((uint32_t)(x), 32)
#define __builtin_clzl(x) __builtin_clzg((uint64_t)(x), 64)
#define __builtin_ctzl(x) __builtin_ctzg((uint64_t)(x), 64)
#define __builtin_clzll __builtin_clzl
#define __builtin_ctzll __builtin_ctzl

// No two values give the same result, so one wrong value always changes the checksum.
static uint64_t mixed(uint64_t value) {
  value *= 0x9E3779B97F4A7C15UL;
  return value ^ value >> 29;
}

#define transparent_crc(value, name, flag) (checksum = mixed(checksum + (uint64_t)(value)))

// A sum, since C leaves the order of operands open.
static void add_to_trace(uint64_t *sum, uint64_t value) { *sum += mixed(value + 1); }

#define TRACED(expression) ({ __auto_type result = expression; add_to_trace(&g_trace, result); result; })
