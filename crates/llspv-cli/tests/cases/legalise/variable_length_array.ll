; RUN: --spirv-ext=+SPV_INTEL_variable_length_array
; CHECK: OpSaveMemoryINTEL
; CHECK: OpVariableLengthArrayINTEL
; CHECK: OpRestoreMemoryINTEL
; RUN:
; ERROR: SPV_INTEL_variable_length_array
target triple = "spir64"

define spir_func void @f(i20 %n) {
  %saved = call ptr @llvm.stacksave.p0()
  %array = alloca i24, i20 %n
  store volatile i24 1, ptr %array
  call void @llvm.stackrestore.p0(ptr %saved)
  ret void
}

declare ptr @llvm.stacksave.p0()
declare void @llvm.stackrestore.p0(ptr)
