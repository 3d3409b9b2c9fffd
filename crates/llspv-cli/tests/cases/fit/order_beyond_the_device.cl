// OpenCL 3.0 promises no fence for the whole device, so nothing can order a flag that other work-groups read.
// CLANG: clang-22 -O2
// RUN: --device=opencl3.0
// ERROR: the device lacks acquiring or releasing atomics with the scope Device
kernel void test(global uint *in, global uint *out) {
  out[1] = in[0];
  atomic_store_explicit((global atomic_uint *)out, 1, memory_order_release, memory_scope_device);
}
