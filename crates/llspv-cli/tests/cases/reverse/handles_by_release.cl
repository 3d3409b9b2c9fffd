// Handles are what each release of llvm-spirv writes, since its drivers' libraries take them so.
// CLANG: clang-22 -O2
// RUN: | -r -S --llvm-version=15
// CHECK: @_Z13get_image_dim14ocl_image2d_ro(%opencl.image2d_ro_t addrspace(1)*
// RUN: | -r
// CHECK: @_Z13get_image_dim14ocl_image2d_ro(ptr addrspace(1)
// RUN: | -r --llvm-version=21 --spirv-target-env=CL2.0
// CHECK-NOT: target("
// RUN: | -r --llvm-version=22
// CHECK: @_Z13get_image_dim14ocl_image2d_ro(target("spirv.Image"
// RUN: | -r --llvm-version=16 --spirv-target-env=SPV-IR
// CHECK-NOT: target("
// RUN: | -r --llvm-version=17 --spirv-target-env=SPV-IR
// CHECK: @test(*target("spirv.Image"
// RUN:
// EXPECT: 0xda 8
kernel void test(global uint *in, global uint *out, read_only image2d_t picture) {
  out[0] = read_imageui(picture, (int2)(2, 0)).w;
  out[1] = get_image_width(picture);
}
