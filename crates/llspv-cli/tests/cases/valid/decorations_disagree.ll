; ERROR: two FPRoundingMode decorations that disagree
target triple = "spir64"

define half @narrow(float %x) {
  %short = fptrunc float %x to half, !spirv.Decorations !{!{i32 39, i32 1}, !{i32 39, i32 2}}
  ret half %short
}
