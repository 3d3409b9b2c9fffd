// A trip back and forward converts between the two forms of ND Range and Local Size.
// CLANG: clang-15 -O2
// CLANG: clang-22 -O0
// RUN: --enqueue-operands=spec | --check
// CHECK: value
// RUN: --enqueue-operands=spec | -r --spirv-target-env=CL2.0 |
// ON: intel-cpu pocl+layer rusticl+layer
// EXPECT: 0x9e3779b1 0x3c6ef362
// RUN: | -r --spirv-target-env=CL2.0 | --enqueue-operands=spec | --check
// CHECK: value
// RUN: | -r --spirv-target-env=SPIR2.0 --llvm-version=14
// CHECK: call * @spir_block_bind(
// CHECK: call * @_Z14enqueue_kernel9ocl_queuei9ndrange_tjPK12ocl_clkeventP12ocl_clkeventU13block_pointerFvPU3AS3vzEjz(
// RUN: | -r --spirv-target-env=SPIR2.0 --llvm-version=14 |
// ON: intel-cpu pocl+layer rusticl+layer
// EXPECT: 0x9e3779b1 0x3c6ef362
kernel void test(global uint *in, global uint *out) {
  enqueue_kernel(get_default_queue(), CLK_ENQUEUE_FLAGS_WAIT_KERNEL, ndrange_1D(1, 1), ^(local void *p, local void *q) {
    volatile local uint *a = p, *b = q;
    a[0] = in[0];
    b[63] = in[1];
    out[0] = a[0];
    out[1] = b[63];
  }, 4u, 256u);
}
