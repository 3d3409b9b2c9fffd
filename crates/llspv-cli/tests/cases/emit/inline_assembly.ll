; RUN: --spirv-ext=+SPV_INTEL_inline_assembly
; CHECK: SideEffectsINTEL
; CHECK: OpAsmTargetINTEL "spir64-unknown-unknown"
; CHECK: OpAsmINTEL %uint * "mov $0, $1" "=r,r"
; CHECK: OpAsmCallINTEL %uint
; RUN: --spirv-ext=+SPV_INTEL_inline_assembly | -r
; CHECK: call *i32 asm sideeffect "mov $0, $1", "=r,r"(i32 %x)
; RUN:
; ERROR: inline assembly needs the extension SPV_INTEL_inline_assembly
target triple = "spir64-unknown-unknown"

define spir_func i32 @f(i32 %x) {
  %y = call i32 asm sideeffect "mov $0, $1", "=r,r"(i32 %x)
  ret i32 %y
}
