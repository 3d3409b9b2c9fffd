; A decoration that comes both from the IR and from metadata, or twice from metadata, is written once. A variable gets
; the greater alignment, and a promise that SPIR-V cannot state there is left out.
; CHECK: OpDecorate %counter Alignment 8
; CHECK: OpDecorate %slot Alignment 8
; CHECK: OpDecorate %sum NoSignedWrap
; CHECK-NOT: OpDecorate %bits
; EXPECT: 0x9e3779b3
; ON: intel-cpu pocl (Rusticl has no program-scope variables with initialisers)
target triple = "spir64"

@counter = addrspace(1) global i32 0, align 4, !spirv.Decorations !{!0, !0}

define spir_kernel void @test(ptr addrspace(1) align 8 %in, ptr addrspace(1) %out) !spirv.ParameterDecorations !{!{!0, !0}} {
  %slot = alloca i32, align 4, !spirv.Decorations !{!0, !0}
  %word = load i32, ptr addrspace(1) %in
  %sum = add nsw i32 %word, 1, !spirv.Decorations !{!1, !1}
  %bits = xor i32 %sum, 1, !spirv.Decorations !{!0, !1}
  store volatile i32 %bits, ptr %slot
  store i32 %bits, ptr addrspace(1) %out
  ret void
}

!0 = !{i32 44, i32 8}
!1 = !{i32 4469}
