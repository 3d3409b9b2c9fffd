; Advice goes where its extension is not allowed, and with it the pointer that carried a cache control.
; RUN: --run-pass=advice
; CHECK: mode(LocalSize 8 1 1) {
; CHECK-NOT: INTEL
; CHECK-NOT: getelementptr
; RUN: --run-pass=advice --spirv-ext=+SPV_INTEL_cache_controls,+SPV_INTEL_fp_max_error,+SPV_INTEL_kernel_attributes
; CHECK: mode(MaxWorkDimINTEL 1)
; CHECK: getelementptr*decorate(CacheControlLoadINTEL 0 1)
; CHECK: fdiv*decorate(FPMaxErrorDecorationINTEL
target triple = "spir64"

define spir_kernel void @invert(ptr addrspace(1) %numbers) !reqd_work_group_size !0 !max_global_work_dim !1 {
  %number = load float, ptr addrspace(1) %numbers, !spirv.DecorationCacheControlINTEL !2
  %inverse = fdiv float 1.0, %number, !fpmath !4
  store float %inverse, ptr addrspace(1) %numbers
  ret void
}

!0 = !{i32 8, i32 1, i32 1}
!1 = !{i32 1}
!2 = !{!3}
!3 = !{i32 6442, i32 0, i32 1, i32 0}
!4 = !{float 2.5}
