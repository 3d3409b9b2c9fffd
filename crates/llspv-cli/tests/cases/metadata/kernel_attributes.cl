// A kernel's attributes and the lists about its arguments, there and back.
// CLANG: clang-22 -O2 -cl-kernel-arg-info
// RUN:
// CHECK: OpExecutionMode %test LocalSize 4 2 1
// CHECK: OpSource OpenCL_C 200000
// CHECK: OpDecorate %flags Volatile
// CHECK: %flags = OpFunctionParameter %_ptr_CrossWorkgroup_v4uchar
// RUN: | -r -S --spirv-gen-kernel-arg-name-md
// CHECK: define spir_kernel void @test(*!kernel_arg_name
// CHECK: !{!"int*", !"char4*", !"struct Pair", !"uchar", !"image2d_t"}
// RUN: | -r -S |
// CHECK: OpExecutionMode %test VecTypeHint 262149
// RUN: | -r -S |
// CHECK: OpExecutionMode %test SubgroupSize 8
// RUN: --preserve-ocl-kernel-arg-type-metadata-through-string | -r -S
// CHECK: !{!"none", !"none", !"none", !"none", !"write_only"}
// CHECK: !{!"uint*", !"uchar4*", !"Pair", !"uchar", !"image2d_t"}
// CHECK: !{!"restrict const", !"volatile", !"", !"", !""}
typedef struct { int first; float second; } Pair;

kernel __attribute__((reqd_work_group_size(4, 2, 1), vec_type_hint(float4), intel_reqd_sub_group_size(8)))
void test(const global uint *restrict words, volatile global uchar4 *flags, Pair pair, uchar byte, write_only image2d_t image) {}
