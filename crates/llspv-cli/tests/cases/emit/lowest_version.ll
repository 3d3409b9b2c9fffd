; Nothing here needs more than SPIR-V 1.0, and only what is used is declared.
; CHECK: Version: 1.0
; CHECK: OpMemoryModel Physical64 OpenCL
; CHECK: OpEntryPoint Kernel %test "test"
; CHECK: OpName %out "out"
; CHECK: OpStore %out %uint_7 Aligned 4
; CHECK-NOT: Int64
; CHECK-NOT: OpExtInstImport
; EXPECT: 7
target triple = "spir64-unknown-unknown"

declare spir_func void @never_called()

define spir_kernel void @test(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  store i32 7, ptr addrspace(1) %out, align 4
  ret void
}
