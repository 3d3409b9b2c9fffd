; What an extension has an instruction or type for is kept if it is allowed, and spelt out if not.
; RUN: --spirv-ext=+all,+SPV_INTEL_arbitrary_precision_integers,+SPV_EXT_long_vector,+SPV_KHR_fma,+SPV_EXT_arithmetic_fence,+SPV_INTEL_masked_gather_scatter
; CHECK: OpTypeInt 24 0
; CHECK: OpTypeVector %float 5
; CHECK: OpAssumeTrueKHR
; CHECK: OpExpectKHR
; CHECK: OpBitReverse
; CHECK: OpFmaKHR
; CHECK: OpArithmeticFenceEXT
; CHECK: OpAtomicFAddEXT
; CHECK: OpAtomicFMaxEXT
; CHECK: OpMaskedGatherINTEL
; CHECK: OpExtInst %float * sqrt
; RUN: --spirv-max-version=1.0
; CHECK: OpAtomicCompareExchange
; CHECK-NOT: OpExtension
; RUN: --spirv-replace-fmuladd-with-ocl-mad=false
; CHECK: OpFMul
; CHECK-NOT: mad
target triple = "spir64"

define spir_func void @f(i1 %c, i32 %n, float %x, i24 %odd, <5 x float> %five, ptr addrspace(1) %p, <2 x i32> %at) {
  call void @llvm.assume(i1 %c)
  %likely = call i32 @llvm.expect.i32(i32 %n, i32 0)
  %reversed = call i32 @llvm.bitreverse.i32(i32 %likely)
  %fused = call float @llvm.fma.f32(float %x, float %x, float %x)
  %fenced = call float @llvm.arithmetic.fence.f32(float %fused)
  %either = call float @llvm.fmuladd.f32(float %x, float %x, float %fenced)
  atomicrmw fadd ptr addrspace(1) %p, float %either monotonic
  atomicrmw fmax ptr addrspace(1) %p, float %x monotonic
  %places = getelementptr i32, ptr addrspace(1) %p, <2 x i32> %at
  %mask = icmp ne <2 x i32> %at, zeroinitializer
  %found = call <2 x i32> @llvm.masked.gather.v2i32.v2p1(<2 x ptr addrspace(1)> %places, i32 4, <2 x i1> %mask, <2 x i32> %at)
  %roots = call <5 x float> @llvm.sqrt.v5f32(<5 x float> %five)
  %ones = call i24 @llvm.ctpop.i24(i24 %odd)
  store volatile <2 x i32> %found, ptr addrspace(1) %p
  store volatile <5 x float> %roots, ptr addrspace(1) %p
  store volatile i24 %ones, ptr addrspace(1) %p
  store volatile i32 %reversed, ptr addrspace(1) %p
  ret void
}

declare void @llvm.assume(i1)
declare i32 @llvm.expect.i32(i32, i32)
declare i32 @llvm.bitreverse.i32(i32)
declare float @llvm.fma.f32(float, float, float)
declare float @llvm.fmuladd.f32(float, float, float)
declare float @llvm.arithmetic.fence.f32(float)
declare <2 x i32> @llvm.masked.gather.v2i32.v2p1(<2 x ptr addrspace(1)>, i32, <2 x i1>, <2 x i32>)
declare <5 x float> @llvm.sqrt.v5f32(<5 x float>)
declare i24 @llvm.ctpop.i24(i24)
