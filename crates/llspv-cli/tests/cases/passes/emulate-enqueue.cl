// The parent appends a command to a buffer, and the block becomes a kernel that finds its literal there.
// RUN: --run-pass=emulate-enqueue --device=pocl --for-layer
// CHECK: kernel void @test(*%queue, i32 %command, i32 %whole_range)
// CHECK: atomicrmw add
// CHECK-NOT: EnqueueKernel
// CHECK-NOT: GetDefaultQueue
// CHECK-NOT: BuildNDRange
// RUN: --device=pocl --for-layer
// CHECK-NOT: OpCapability DeviceEnqueue
// RUN: --device=rusticl --for-layer
// CHECK-NOT: OpCapability DeviceEnqueue
// RUN: --device=intel-cpu --for-layer
// CHECK: OpEnqueueKernel
// CHECK-NOT: llspv.record
kernel void test(global uint *in, global uint *out) {
  enqueue_kernel(get_default_queue(), CLK_ENQUEUE_FLAGS_WAIT_KERNEL, ndrange_1D(8), ^{
    out[get_global_id(0)] = in[0];
  });
}
