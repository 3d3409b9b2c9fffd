; CHECK: OpDecorate %shared LinkageAttributes "shared" Export
; CHECK: OpDecorate %shared Constant
; CHECK-NOT: "own" Export
; RUN:
; CHECK: OpDecorate %inline LinkageAttributes "inline" Export
; CHECK: OpDecorate %elsewhere LinkageAttributes "elsewhere" Import
; RUN: --spirv-ext=+SPV_KHR_linkonce_odr
; CHECK: OpDecorate %inline LinkageAttributes "inline" LinkOnceODR
target triple = "spir64-unknown-unknown"

@shared = addrspace(2) constant i32 1
@own = internal addrspace(1) global i32 2

declare spir_func void @elsewhere()

define linkonce_odr spir_func void @inline() {
  call spir_func void @elsewhere()
  ret void
}
