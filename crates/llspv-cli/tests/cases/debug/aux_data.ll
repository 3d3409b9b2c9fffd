; RUN: --spirv-preserve-auxdata
; ON: intel-cpu pocl (Rusticl has no program-scope variables with initialisers)
; EXPECT: 0x5
; CHECK: OpExtInstImport "NonSemantic.AuxData"
; RUN: --spirv-preserve-auxdata | -r --spirv-preserve-auxdata
; CHECK: @g = *!note
; CHECK: define spir_kernel void @test(*!note
; CHECK: attributes * "bank"="2"
; CHECK: attributes * mustprogress *willreturn "bare" "key"="value"
; CHECK: !{!"text", i32 5}
; CHECK-NOT: !kernel_arg_type *!kernel_arg_type !
; CHECK-NOT: !nested
; RUN: --spirv-preserve-auxdata | -r
; CHECK-NOT: "key"
; CHECK-NOT: !note
; RUN:
; CHECK-NOT: AuxData
target triple = "spir64"

@g = addrspace(1) global i32 0, !note !0 #1

define spir_kernel void @test(ptr addrspace(1) %in, ptr addrspace(1) %out) #0 !note !0 !nested !1 !kernel_arg_type !2 {
  store i32 5, ptr addrspace(1) %out
  ret void
}

attributes #0 = { mustprogress willreturn "bare" "key"="value" }
attributes #1 = { "bank"="2" }
!0 = !{!"text", i32 5}
!1 = !{!0}
!2 = !{!"uint*", !"uint*"}
