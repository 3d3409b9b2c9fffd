; A product and a sum may be fused only if both allow it. Intel's GPU compiler fuses these unless told not to.
; CHECK: OpExecutionMode * ContractionOff
target triple = "spir64"
define spir_kernel void @test(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %x = load i32, ptr addrspace(1) %in
  %ai = xor i32 %x, 2713153968
  %ci = xor i32 %x, 565668275
  %a = bitcast i32 %ai to float
  %c = bitcast i32 %ci to float
  %p = fmul float %a, %a
  %s = fadd contract float %p, %c
  store float %s, ptr addrspace(1) %out
  ret void
}
