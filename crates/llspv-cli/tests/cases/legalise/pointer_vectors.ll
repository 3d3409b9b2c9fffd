; The extension has vectors of pointers, but not in every instruction, nor untyped.
; RUN: --spirv-ext=+SPV_INTEL_masked_gather_scatter
; CHECK: OpVectorExtractDynamic
; RUN: --spirv-ext=+SPV_INTEL_masked_gather_scatter,+SPV_KHR_untyped_pointers
; CHECK-NOT: MaskedGatherScatterINTEL
; RUN: --spirv-ext=+SPV_INTEL_masked_gather_scatter | -r |
; EXPECT: 0 9
target triple = "spir64"

define spir_kernel void @test(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  store volatile <2 x i32> <i32 0, i32 1>, ptr addrspace(1) %out, align 4
  %out1 = getelementptr i32, ptr addrspace(1) %out, i32 1
  %lane = load volatile i32, ptr addrspace(1) %out1
  %first = insertelement <2 x ptr addrspace(1)> poison, ptr addrspace(1) %out, i32 0
  %both = insertelement <2 x ptr addrspace(1)> %first, ptr addrspace(1) %out1, i32 1
  %generic = addrspacecast <2 x ptr addrspace(1)> %both to <2 x ptr addrspace(4)>
  %chosen = extractelement <2 x ptr addrspace(4)> %generic, i32 %lane
  store i32 9, ptr addrspace(4) %chosen
  ret void
}
