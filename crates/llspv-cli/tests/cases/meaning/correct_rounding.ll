; A division or a root that states no accuracy is correctly rounded, and asks for that where an extension can.
; RUN: --spirv-ext=+SPV_INTEL_rounded_divide_sqrt
; CHECK: OpDecorate %exact FPRoundingMode RTE
; CHECK: OpDecorate %root FPRoundingMode RTE
; CHECK-NOT: OpDecorate %loose FPRoundingMode
; CHECK-NOT: OpDecorate %fast FPRoundingMode
; RUN: --spirv-ext=+SPV_INTEL_fp_max_error
; CHECK: OpDecorate %exact FPMaxErrorDecorationINTEL 0.5
; CHECK: OpDecorate %loose FPMaxErrorDecorationINTEL 2.5
; ON: intel-cpu pocl (Rusticl lacks the extension)
; EXPECT: 0x4e52f4a3 0x46e86394
target triple = "spir64"
define spir_kernel void @test(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %word = load i32, ptr addrspace(1) %in
  %x = uitofp i32 %word to float
  %exact = fdiv float %x, 3.0
  %root = call float @llvm.sqrt.f32(float %exact)
  %loose = fdiv float %x, 3.0, !fpmath !{float 2.5}
  %fast = fdiv arcp float %x, 3.0
  store float %exact, ptr addrspace(1) %out
  %second = getelementptr float, ptr addrspace(1) %out, i32 1
  store float %root, ptr addrspace(1) %second
  ret void
}
