; Wrap flags are hints: they use an extension or SPIR-V 1.4 where one is allowed, and are left out otherwise.
; RUN:
; CHECK: Version: 1.4
; CHECK: OpDecorate %sum NoSignedWrap
; CHECK: OpDecorate %product NoUnsignedWrap
; RUN: --spirv-ext=+SPV_KHR_no_integer_wrap_decoration
; CHECK: Version: 1.0
; CHECK: OpExtension "SPV_KHR_no_integer_wrap_decoration"
; CHECK: OpDecorate %sum NoSignedWrap
; RUN: --spirv-max-version=1.3
; CHECK: Version: 1.0
; CHECK-NOT: Wrap
; RUN: --triple=spirv64v1.2
; CHECK-NOT: Wrap
target triple = "spir64-unknown-unknown"

define spir_func i32 @f(i32 %a) {
  %sum = add nsw i32 %a, 1
  %product = mul nuw i32 %sum, 3
  ret i32 %product
}
