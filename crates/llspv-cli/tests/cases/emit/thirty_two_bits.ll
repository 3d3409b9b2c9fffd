; A module with neither a triple nor a layout takes both from the command line.
; RUN: --triple=spirv32
; CHECK: OpMemoryModel Physical32 OpenCL
; CHECK: OpConvertPtrToU %uint %a
; CHECK-NOT: Int64
; RUN: -mtriple spir64-unknown-unknown
; CHECK: OpConvertPtrToU %ulong %a
; RUN:
; ERROR: the module has no target triple
; ERROR: --triple=spirv64
define spir_func i1 @before(ptr %a, ptr %b) {
  %result = icmp ult ptr %a, %b
  ret i1 %result
}
