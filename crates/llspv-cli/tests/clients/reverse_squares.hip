// HIP without its headers: shared memory, a barrier and an atomic on a generic pointer.
#define __global__ __attribute__((global))
#define __device__ __attribute__((device))
#define __shared__ __attribute__((shared))

__device__ unsigned long __spirv_BuiltInGlobalInvocationId(int);
__device__ void __spirv_ControlBarrier(int, int, int);

extern "C" __global__ void test(const int *, int *out) {
  __shared__ int squares[8];
  int i = __spirv_BuiltInGlobalInvocationId(0);
  squares[i] = i * i;
  __spirv_ControlBarrier(2, 2, 0x110);
  __atomic_fetch_add(out + i, squares[7 - i], __ATOMIC_RELAXED);
}
