; A product and a sum may not be fused unless the IR says so, even if only inlining would bring them together.
; (1 + 2^-12)^2 - (1 + 2^-11) is 0 when rounded twice and 2^-24 when fused.
; CHECK: OpExecutionMode %test ContractionOff
; CHECK-NOT: OpExecutionMode %relaxed
; EXPECT: 0
target triple = "spir64-unknown-unknown"

define internal spir_func float @square(float %x) {
  %square = fmul float %x, %x
  ret float %square
}

define spir_kernel void @test(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %zero = load float, ptr addrspace(1) %out
  %x = fadd float %zero, 0x3FF0010000000000
  %square = call spir_func float @square(float %x)
  %error = fsub float %square, 0x3FF0020000000000
  store float %error, ptr addrspace(1) %out
  ret void
}

define spir_kernel void @relaxed(ptr addrspace(1) %p, float %x) {
  %square = fmul contract float %x, %x
  %sum = fadd contract float %square, %x
  store float %sum, ptr addrspace(1) %p
  ret void
}
