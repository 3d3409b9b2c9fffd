; Named rounding modes are kept. A division states its own where an extension lets it.
; RUN:
; EXPECT: 0x4f1e3779 0x4f1e377a 0x40400000 1 0x40000000 0x3eaaaaaa
; RUN: --spirv-ext=+SPV_INTEL_rounded_divide_sqrt
; CHECK: OpCapability RoundedDivideSqrtINTEL
; CHECK: OpDecorate %quotient FPRoundingMode RTE
target triple = "spir64"

define spir_kernel void @test(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %x = load i32, ptr addrspace(1) %in
  %down = call float @llvm.experimental.constrained.uitofp.f32.i32(i32 %x, metadata !"round.towardzero", metadata !"fpexcept.ignore")
  %up = call float @llvm.experimental.constrained.uitofp.f32.i32(i32 %x, metadata !"round.upward", metadata !"fpexcept.ignore")
  %quotient = call float @llvm.experimental.constrained.fdiv.f32(float 6.0, float 2.0, metadata !"round.tonearest", metadata !"fpexcept.strict")
  %less = call i1 @llvm.experimental.constrained.fcmps.f32(float %down, float %up, metadata !"olt", metadata !"fpexcept.strict")
  %floor = call float @llvm.experimental.constrained.floor.f32(float 2.5, metadata !"fpexcept.strict")
  %third = call float @llvm.fptrunc.round.f32.f64(double 0x3FD5555555555555, metadata !"round.downward")
  %one = zext i1 %less to i32
  store float %down, ptr addrspace(1) %out
  %out1 = getelementptr i32, ptr addrspace(1) %out, i32 1
  store float %up, ptr addrspace(1) %out1
  %out2 = getelementptr i32, ptr addrspace(1) %out, i32 2
  store float %quotient, ptr addrspace(1) %out2
  %out3 = getelementptr i32, ptr addrspace(1) %out, i32 3
  store i32 %one, ptr addrspace(1) %out3
  %out4 = getelementptr i32, ptr addrspace(1) %out, i32 4
  store float %floor, ptr addrspace(1) %out4
  %out5 = getelementptr i32, ptr addrspace(1) %out, i32 5
  store float %third, ptr addrspace(1) %out5
  ret void
}

declare float @llvm.experimental.constrained.uitofp.f32.i32(i32, metadata, metadata)
declare float @llvm.experimental.constrained.fdiv.f32(float, float, metadata, metadata)
declare i1 @llvm.experimental.constrained.fcmps.f32(float, float, metadata, metadata)
declare float @llvm.experimental.constrained.floor.f32(float, metadata)
declare float @llvm.fptrunc.round.f32.f64(double, metadata)
