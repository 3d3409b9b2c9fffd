; DPC++ marks a `device_global` with the numbers of its own extension, which `spirv-val` does not know.
; RUN: --run-pass=host-access --spirv-ext=+SPV_INTEL_global_variable_host_access
; CHECK: @counter*decorate(HostAccessINTEL*"counter_name"
; RUN: -S --spirv-ext=+SPV_INTEL_global_variable_decorations
; CHECK: OpExtension "SPV_INTEL_global_variable_decorations"
; CHECK: OpDecorate*DraftHostAccessINTEL 2 "counter_name"
; RUN: -S --spirv-ext=+SPV_INTEL_global_variable_decorations | -r
; CHECK: !{i32 6147, i32 2, !"counter_name"}
; RUN: --spirv-ext=-all
; CHECK-NOT: HostAccess
target triple = "spir64"

@counter = addrspace(1) global i32 0, !spirv.Decorations !0

!0 = !{!1}
!1 = !{i32 6147, i32 2, !"counter_name"}
