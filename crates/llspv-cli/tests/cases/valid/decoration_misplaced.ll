; ERROR: SPIR-V cannot put the decoration FPRoundingMode on this `fadd`
; ERROR: decoration_misplaced.ll:6:3
target triple = "spir64"

define float @add(float %x) {
  %sum = fadd float %x, %x, !spirv.Decorations !{!{i32 39, i32 1}}
  ret float %sum
}
