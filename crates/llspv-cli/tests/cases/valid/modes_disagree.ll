; ERROR: two SubgroupsPerWorkgroup execution modes that disagree
target triple = "spir64"

define spir_kernel void @test() {
  ret void
}

!spirv.ExecutionMode = !{!0, !1}
!0 = !{ptr @test, i32 36, i32 2}
!1 = !{ptr @test, i32 36, i32 4}
