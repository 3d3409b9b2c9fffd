; Decorations and execution modes that are given by number, and those that only advise.
; RUN: --spirv-ext=+SPV_INTEL_cache_controls,+SPV_INTEL_maximum_registers,+SPV_INTEL_fp_max_error
; CHECK: OpExecutionMode %test SubgroupsPerWorkgroup 4
; CHECK: OpExecutionMode %test MaximumRegistersINTEL 2
; CHECK: CacheControlLoadINTEL 0 CachedINTEL
; CHECK: FPMaxErrorDecorationINTEL 2.5
; RUN: --spirv-ext=+SPV_INTEL_cache_controls,+SPV_INTEL_fp_max_error | -r -S
; CHECK: getelementptr*!spirv.Decorations
; CHECK: fdiv*!fpmath
; CHECK: @test, i32 36, i32 4}
; RUN:
; CHECK: OpDecorate %test UserSemantic "num-thread-per-eu 4"
; CHECK-NOT: INTEL
target triple = "spir64"

define spir_kernel void @test(ptr addrspace(1) %numbers) !RegisterAllocMode !1 {
  %number = load float, ptr addrspace(1) %numbers, !spirv.DecorationCacheControlINTEL !2
  %inverse = fdiv float 1.0, %number, !fpmath !4
  store float %inverse, ptr addrspace(1) %numbers
  ret void
}

!spirv.ExecutionMode = !{!0}
!0 = !{ptr @test, i32 36, i32 4}
!1 = !{i32 2}
!2 = !{!3}
!3 = !{i32 6442, i32 0, i32 1, i32 0}
!4 = !{float 2.5}
