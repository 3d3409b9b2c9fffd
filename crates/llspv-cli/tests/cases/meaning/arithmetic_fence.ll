; (a + 1) - a must not be folded across a fence, with or without the extension. The sum rounds back to a.
; EXPECT: 0
; RUN:
; RUN: --spirv-ext=+all
; RUN: | -r |
target triple = "spir64-unknown-unknown"
define spir_kernel void @test(ptr addrspace(1) %in, ptr addrspace(1) %out) {
 %i = load i32, ptr addrspace(1) %in
 %a = uitofp i32 %i to float
 %s = fadd fast float %a, 1.0
 %f = call fast float @llvm.arithmetic.fence.f32(float %s)
 %d = fsub fast float %f, %a
 store float %d, ptr addrspace(1) %out
 ret void
}
