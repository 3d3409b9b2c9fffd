// Handles keep their types through variables, calls, returns and selects, whether the front end shows them as
// pointers to named structs (clang 14), as plain pointers (15) or as target types (22).
// CLANG: clang-14 -O0
// CLANG: clang-15 -O0 -Xclang -opaque-pointers
// CLANG: clang-15 -O2 -Xclang -opaque-pointers
// CLANG: clang-22 -O2
// RUN:
// CHECK: OpTypeImage %void 2D 0 0 0 0 Unknown ReadOnly
// CHECK: OpTypeImage %void 3D 0 0 0 0 Unknown WriteOnly
// CHECK: OpImageWrite
// CHECK: OpReserveReadPipePackets
// CHECK: OpReservedReadPipe
// CHECK: OpEnqueueMarker
// CHECK: OpImageSampleExplicitLod
// CHECK-NOT: OpTypeOpaque
// CHECK-NOT: OpFunctionParameter %_ptr_*uchar
// CHECK-NOT: LinkageAttributes "_*Import
// RUN: | -r --spirv-target-env=CL2.0 --llvm-version=14 -S
// CHECK: define spir_kernel void @test(%opencl.image2d_ro_t addrspace(1)* *, %opencl.image3d_wo_t addrspace(1)*
// CHECK: call spir_func %opencl.reserve_id_t* @__reserve_read_pipe(%opencl.pipe_ro_t addrspace(1)*
// CHECK: call spir_func <4 x float> @_Z11read_imagef14ocl_image2d_ro11ocl_samplerDv2_f(
// RUN: | -r --spirv-target-env=CL2.0 --llvm-version=16 |
// CHECK: OpTypeImage %void 3D 0 0 0 0 Unknown WriteOnly
// CHECK: OpImageSampleExplicitLod
// CHECK-NOT: OpFunctionParameter %_ptr_*uchar
// RUN: | -r --spirv-target-env=SPV-IR --llvm-version=16 |
// CHECK: OpImageSampleExplicitLod
// CHECK-NOT: OpFunctionParameter %_ptr_*uchar
// CHECK-NOT: LinkageAttributes "_*Import
// RUN: | -r --spirv-target-env=SPIR2.0 --llvm-version=14 |
// CHECK: OpTypeImage %void 3D 0 0 0 0 Unknown WriteOnly
// CHECK: OpConstantSampler * Repeat 1 Linear
// CHECK-NOT: LinkageAttributes "_*Import
#pragma OPENCL EXTENSION cl_khr_3d_image_writes : enable
constant sampler_t tiled = CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_REPEAT | CLK_FILTER_LINEAR;

__attribute__((noinline)) static float4 sample(read_only image2d_t image, sampler_t sampler) {
  return read_imagef(image, sampler, (float2)0.5f);
}

__attribute__((noinline)) static clk_event_t newer(clk_event_t old, int keep) {
  if (keep) return old;
  return create_user_event();
}

kernel void test(read_only image2d_t source, write_only image3d_t target, sampler_t sampler, read_only pipe int packets,
                 global int *out) {
  write_imagef(target, (int4)0, sample(source, sampler) + sample(source, tiled));
  reserve_id_t reservation = reserve_read_pipe(packets, 2);
  if (is_valid_reserve_id(reservation)) {
    read_pipe(packets, reservation, 1, out);
    commit_read_pipe(packets, reservation);
  }
  clk_event_t events[2] = {create_user_event()};
  events[1] = newer(events[0], *out);
  enqueue_marker(get_default_queue(), 2, events, events);
  release_event(events[0]);
}
