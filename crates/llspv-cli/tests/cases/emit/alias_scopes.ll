; RUN: --spirv-ext=+SPV_INTEL_memory_access_aliasing
; CHECK: OpAliasDomainDeclINTEL
; CHECK: OpLoad %uint %a Aligned|AliasScopeINTELMask 4
; CHECK: OpStore %b %word Aligned|NoAliasINTELMask 4
; RUN:
; CHECK-NOT: Alias
target triple = "spir64-unknown-unknown"

define spir_func void @f(ptr %a, ptr %b) {
  %word = load i32, ptr %a, align 4, !alias.scope !0
  store i32 %word, ptr %b, align 4, !noalias !0
  ret void
}

!0 = !{!1}
!1 = distinct !{!1, !2}
!2 = distinct !{!2}
